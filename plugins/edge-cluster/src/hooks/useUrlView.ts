import { assertError } from '@backstage/errors';
import {
  invalidField,
  type ListQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import { DEFAULT_PAGE_SIZE, PAGE_PARAMETER, PAGE_SIZES } from './usePagedRows';

/** How the API reads a list's query, and those of its filters that a page offers. */
export interface ViewRules<Query> {
  parse(given: Record<string, string>): Query;
  filters: ReadonlyArray<keyof Query & string>;
}

interface Reading<Query> {
  query: Partial<Query> & { limit: number };
  /** Why the URL cannot be used. `query` is then the default one. */
  problem?: string;
  /** URL parameters that this page does not know. */
  ignored: string[];
}

export interface UrlView<Query> extends Reading<Query> {
  filtered: boolean;
  /** Typing should `replace`, so that Back does not step through a word. */
  refine(change: Partial<Query>, options?: { replace: boolean }): void;
  reset(): void;
}

function read<Query extends ListQuery>(
  params: URLSearchParams,
  { parse, filters }: ViewRules<Query>,
): Reading<Query> {
  const known = [...filters, 'sort', 'limit'];
  const ignored = [...new Set(params.keys())].filter(
    key => ![...known, PAGE_PARAMETER].includes(key),
  );
  const given = Object.fromEntries(
    [...params].filter(([key, value]) => value && known.includes(key)),
  );
  const query = { limit: DEFAULT_PAGE_SIZE } as Reading<Query>['query'];
  try {
    const asked = { ...query, ...parse(given) };
    if (!PAGE_SIZES.includes(asked.limit)) {
      throw invalidField(
        'URL',
        'limit',
        `must be one of ${PAGE_SIZES.join(', ')}`,
      );
    }
    return { query: asked, ignored };
  } catch (error) {
    assertError(error);
    return { query, ignored, problem: error.message };
  }
}

/** The search, filters and sort of a page, which live in its URL. */
export function useUrlView<Query extends ListQuery>(
  rules: ViewRules<Query>,
): UrlView<Query> {
  const [params, setParams] = useSearchParams();
  const reading = useMemo(() => read(params, rules), [params, rules]);
  return {
    ...reading,
    filtered: rules.filters.some(key => reading.query[key] !== undefined),
    refine(change, options) {
      const { limit, ...rest } = { ...reading.query, ...change };
      const entries = Object.entries({
        ...rest,
        limit: limit === DEFAULT_PAGE_SIZE ? undefined : limit,
      }).filter(([, value]) => value !== undefined);
      setParams(
        Object.fromEntries(entries.map(([key, value]) => [key, String(value)])),
        options,
      );
    },
    reset: () => setParams({}),
  };
}
