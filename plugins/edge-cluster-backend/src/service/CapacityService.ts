import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import { readCapacity } from '../tenant/capacity';
import type { Caller } from './Caller';
import { Admitted, cacheKeyOf, TenantAccess } from './TenantAccess';
import type { TenantWatches } from './TenantWatches';

// An answer that was not quick is kept for this many times what it took to read.
const REST_FACTOR = 10;
const LONGEST_KEPT_MS = 30_000;
const QUICK_READ_MS = 250;

/** What a cluster's nodes offer and its pods ask for. That takes every pod, so callers share one read. */
export class CapacityService {
  private readonly answers = new LRUCache<string, Capacity, Admitted>({
    max: 2_000,
    ttl: LONGEST_KEPT_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context, options }) => {
      const startedAt = Date.now();
      const capacity = await this.access.enter(context, ({ client }) =>
        readCapacity(client),
      );
      const tookMs = Date.now() - startedAt;
      // To the cache, 0 means for ever.
      options.ttl =
        tookMs < QUICK_READ_MS
          ? 1
          : Math.min(tookMs * REST_FACTOR, LONGEST_KEPT_MS);
      return capacity;
    },
  });

  constructor(
    private readonly access: Pick<TenantAccess, 'admit' | 'enter'>,
    private readonly watches: Pick<TenantWatches, 'keep'>,
  ) {}

  async get(caller: Caller, name: string): Promise<Capacity> {
    const admitted = await this.access.admit(caller, name, 'inspect');
    admitted.standing.assertSees();
    const capacity = await this.answers.forceFetch(cacheKeyOf(admitted), {
      context: admitted,
    });
    this.watches.keep(admitted, 'nodes', 'pods');
    return capacity;
  }
}
