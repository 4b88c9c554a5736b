import type { Options } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { usePolled, type Polled } from './usePolled';

/** What the platform team offers. It changes only with the backend's config. */
export function useOptions(): Polled<Options> {
  return usePolled(['options'], (api, options) => api.getOptions(options), {
    once: true,
    keepMs: 60_000,
  });
}
