import type { EdgeClusterApi } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { QueryClient, type QueryKey } from '@tanstack/react-query';

const caches = new WeakMap<EdgeClusterApi, QueryClient>();

/**
 * The cache of an API client's answers, which all cards, tabs and form fields share.
 * It lives in memory only, and Backstage reloads the page when its user signs out.
 */
export function cacheOf(api: EdgeClusterApi): QueryClient {
  let cache = caches.get(api);
  if (!cache) {
    cache = new QueryClient();
    cache.mount();
    caches.set(api, cache);
  }
  return cache;
}

/** Loads an answer again. A request under way finishes first, since it may predate the change. */
export async function reload(
  cache: QueryClient,
  queryKey: QueryKey,
): Promise<void> {
  const filters = { queryKey, exact: true };
  const options = { cancelRefetch: false };
  if (cache.isFetching(filters) > 0) {
    await cache.refetchQueries({ ...filters, type: 'active' }, options);
  }
  const refetchType = document.visibilityState === 'hidden' ? 'none' : 'active';
  await cache.invalidateQueries({ ...filters, refetchType }, options);
}

/** Loads again whatever the page polls, as after a write. */
export function reloadPolled(cache: QueryClient): void {
  for (const { queryKey, meta } of cache.getQueryCache().getAll()) {
    if (meta?.polled) {
      reload(cache, queryKey);
    }
  }
}
