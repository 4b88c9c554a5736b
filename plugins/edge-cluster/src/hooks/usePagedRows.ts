import type {
  Page,
  ServiceQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, useEffect, useState } from 'react';
import { usePolled, type Polled } from './usePolled';
import type { Signals } from './useSignals';

export type RowQuery = Omit<ServiceQuery, 'cursor' | 'limit'> & {
  limit: number;
};

export type RowLoader<Row> = (
  query: ServiceQuery,
  signal: AbortSignal,
) => Promise<Page<Row>>;

export interface PagedRows<Row> {
  page: Polled<Page<Row>>;
  pageIndex: number;
  query: RowQuery;
  /** Changes the query, and goes back to the first page. */
  refine(change: Partial<RowQuery>): void;
  /** Absent while there is no page to go to. */
  next?: () => void;
  previous?: () => void;
}

interface Position {
  query: RowQuery;
  /** The API only pages forwards, so the way back is remembered here. */
  cursors: string[];
}

const START: Position = { query: { limit: 25 }, cursors: [] };

/** One page of a list that the server pages, sorts and filters. `list` must be memoised. */
export function usePagedRows<Row>(
  list: RowLoader<Row>,
  revision?: number,
  signals?: Signals,
): PagedRows<Row> {
  const [{ query, cursors }, setPosition] = useState(START);
  const cursor = cursors.at(-1);
  const page = usePolled(
    useCallback(
      signal => list({ ...query, cursor }, signal),
      [list, query, cursor],
    ),
    { revision, signals },
  );

  const refine = useCallback((change: Partial<RowQuery>) => {
    setPosition(old => ({ query: { ...old.query, ...change }, cursors: [] }));
  }, []);
  const previous = useCallback(() => {
    setPosition(old => ({ ...old, cursors: old.cursors.slice(0, -1) }));
  }, []);

  // The rows of a later page can all be deleted, and its cursor can lapse.
  const stranded =
    cursor !== undefined &&
    !page.superseded &&
    (page.value?.items.length === 0 || page.failure?.kind === 'invalid');
  useEffect(() => {
    if (stranded) {
      previous();
    }
  }, [stranded, previous]);

  const nextCursor = page.superseded
    ? undefined
    : page.value?.pageInfo.nextCursor;
  return {
    page,
    pageIndex: cursors.length,
    query,
    refine,
    next: nextCursor
      ? () => setPosition({ query, cursors: [...cursors, nextCursor] })
      : undefined,
    previous: cursor ? previous : undefined,
  };
}
