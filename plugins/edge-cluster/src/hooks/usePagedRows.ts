import type {
  EdgeClusterApi,
  Page,
  PodQuery,
  RequestOptions,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { QueryKey } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import { usePolled, type Polled, type PollOptions } from './usePolled';

export const PAGE_SIZES = [10, 25, 50, 100];
export const DEFAULT_PAGE_SIZE = 25;
/** The API pages only forwards, so this URL parameter holds the cursor of every page up to the present one. */
export const PAGE_PARAMETER = 'after';

const PARAMETERS = ['sort', 'namespace', 'node'] as const;

export type RowQuery = Omit<PodQuery, 'cursor' | 'limit'> & { limit: number };

export type RowLoader<Row, Answer = Page<Row>> = (
  api: EdgeClusterApi,
  query: PodQuery,
  options: RequestOptions,
) => Promise<Answer & Page<Row>>;

export interface PagedRowsOptions extends PollOptions {
  /** The order until the user picks one. */
  sort?: string;
  /** Keeps the query and the page in the URL, so that Back and a shared link restore them. */
  url?: boolean;
  /** Whether the list takes this value from the URL. By default it takes any sort, and no filter. */
  accepts?(name: (typeof PARAMETERS)[number], value: string): boolean;
}

export interface PagedRows<Row, Answer = Page<Row>> {
  page: Polled<Answer & Page<Row>>;
  pageIndex: number;
  query: RowQuery;
  /** Changes the query, and goes back to the first page. */
  refine(change: Partial<RowQuery>): void;
  next(): void;
  previous(): void;
}

function readQuery(
  params: URLSearchParams,
  options: PagedRowsOptions,
): RowQuery {
  const limit = Number(params.get('limit'));
  const query: RowQuery = {
    q: params.get('q') || undefined,
    sort: options.sort,
    limit: PAGE_SIZES.includes(limit) ? limit : DEFAULT_PAGE_SIZE,
  };
  for (const name of PARAMETERS) {
    const value = params.get(name);
    if (value && (options.accepts?.(name, value) ?? name === 'sort')) {
      query[name] = value;
    }
  }
  return query;
}

/** One page of a list that the server pages, sorts and filters. `key` names the list, as for `usePolled`. */
export function usePagedRows<Row, Answer = Page<Row>>(
  key: QueryKey,
  list: RowLoader<Row, Answer>,
  options: PagedRowsOptions = {},
): PagedRows<Row, Answer> {
  const [urlParams, setUrlParams] = useSearchParams();
  const [ownParams, setOwnParams] = useState(new URLSearchParams());
  const params = options.url ? urlParams : ownParams;
  const query = readQuery(params, options);
  const cursors = params.getAll(PAGE_PARAMETER);
  const cursor = cursors.at(-1);
  const page = usePolled(
    [...key, query, cursor],
    (api, request) => list(api, { ...query, cursor }, request),
    options,
  );

  function go(
    to: string[],
    { replace = false, ...change }: Partial<RowQuery> & { replace?: boolean },
  ): void {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(change)) {
      next.delete(name);
      if (value && value !== DEFAULT_PAGE_SIZE) {
        next.set(name, String(value));
      }
    }
    next.delete(PAGE_PARAMETER);
    to.forEach(one => next.append(PAGE_PARAMETER, one));
    if (options.url) {
      setUrlParams(next, { replace });
    } else {
      setOwnParams(next);
    }
  }

  // Steps back from a page whose rows were all deleted, or whose cursor is refused.
  const answer = page.superseded ? undefined : page;
  const stranded =
    answer?.value?.items.length === 0 || answer?.failure?.kind === 'invalid';
  useEffect(() => {
    if (cursor && stranded) {
      go(cursors.slice(0, -1), { replace: true });
    }
  });

  const nextCursor = answer?.value?.pageInfo.nextCursor;
  return {
    page,
    pageIndex: cursors.length,
    query,
    // Typing replaces the history entry, so that Back does not step through a word.
    refine: change =>
      go([], { ...change, replace: !change.sort && !change.limit }),
    next: () => nextCursor && go([...cursors, nextCursor], {}),
    previous: () => go(cursors.slice(0, -1), {}),
  };
}
