import type {
  Page,
  PodQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, useState } from 'react';
import { DEFAULT_PAGE_SIZE, usePages, type Pages } from './usePages';
import type { Signals } from './useSignals';

export type RowQuery = Omit<PodQuery, 'cursor' | 'limit'> & {
  limit: number;
};

export type RowLoader<Row> = (
  query: PodQuery,
  signal: AbortSignal,
) => Promise<Page<Row>>;

export interface PagedRows<Row> extends Pages<Page<Row>> {
  query: RowQuery;
  /** Changes the query, and goes back to the first page. */
  refine(change: Partial<RowQuery>): void;
}

/** One page of a list that the server pages, sorts and filters. `list` must be memoised. */
export function usePagedRows<Row>(
  list: RowLoader<Row>,
  revision?: number,
  signals?: Signals,
): PagedRows<Row> {
  const [query, setQuery] = useState<RowQuery>({ limit: DEFAULT_PAGE_SIZE });
  const refine = useCallback((change: Partial<RowQuery>) => {
    setQuery(old => ({ ...old, ...change }));
  }, []);
  const pages = usePages<RowQuery, Page<Row>>(list, query, {
    revision,
    signals,
  });
  return { ...pages, query, refine };
}
