import type { Page } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useCallback, useEffect, useState } from 'react';
import { usePolled, type Polled, type PollOptions } from './usePolled';

export const PAGE_SIZES = [10, 25, 50, 100];
export const DEFAULT_PAGE_SIZE = 25;

export interface Pages<Answer> {
  page: Polled<Answer>;
  pageIndex: number;
  /** Absent while there is no page to go to. */
  next?: () => void;
  previous?: () => void;
}

/** One page of a list that the server pages. A new `query` starts at the first, so it and `list` must be memoised. */
export function usePages<Query extends object, Answer extends Page<unknown>>(
  list: (
    query: Query & { cursor?: string },
    signal: AbortSignal,
  ) => Promise<Answer>,
  query: Query,
  options?: PollOptions,
): Pages<Answer> {
  // The API only pages forwards, so the way back is remembered here.
  const [trail, setTrail] = useState({ query, cursors: [] as string[] });
  const cursors = trail.query === query ? trail.cursors : [];
  const cursor = cursors.at(-1);
  const page = usePolled(
    useCallback(
      signal => list({ ...query, cursor }, signal),
      [list, query, cursor],
    ),
    options,
  );

  const previous = useCallback(() => {
    setTrail(old => ({ ...old, cursors: old.cursors.slice(0, -1) }));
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
    next: nextCursor
      ? () => setTrail({ query, cursors: [...cursors, nextCursor] })
      : undefined,
    previous: cursor ? previous : undefined,
  };
}
