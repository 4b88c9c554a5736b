import {
  dnsLabelSchema,
  Fleet,
  NodeCounts,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Host } from '../../hosts/Host';
import { countNodes, NodeCount } from './tables';
import { errorMessage } from '../../util/errorMessage';
import { untilAborted, withTimeout } from '../../util/timing';
import { Semaphore } from '../../util/Semaphore';
import type { Authorizer } from '../../api/authorization/Authorizer';
import type { Caller } from '../../api/authorization/Caller';
import type { ClusterDirectory } from '../../api/ClusterDirectory';
import {
  AuthorizedCluster,
  cacheKeyOf,
  TenantAccess,
} from '../../api/TenantAccess';

/** docs/limits.md states these. */
export const COUNT_LIMITS = {
  atOnce: 16,
  tenantMs: 3_000,
  requestMs: 5_000,
  keptMs: 10_000,
};

const MAX_WAIT_MS = 30_000;

const namesSchema = z.object({
  clusters: z.array(dnsLabelSchema).max(100, 'must be at most 100 names'),
});

/** Totals over many clusters. Clusters that the caller may not see are left out. */
export class FleetService {
  private readonly semaphore: Semaphore;
  /** Failures are cached too, so that a dead tenant does not slow every request. */
  private readonly counts: LRUCache<
    string,
    { count?: NodeCount },
    AuthorizedCluster
  >;

  constructor(
    private readonly hosts: ReadonlyMap<string, Host>,
    private readonly directory: Pick<ClusterDirectory, 'all'>,
    private readonly authorizer: Pick<Authorizer, 'ask'>,
    private readonly access: Pick<TenantAccess, 'withSession'>,
    private readonly limits: typeof COUNT_LIMITS = COUNT_LIMITS,
  ) {
    this.semaphore = new Semaphore(limits.atOnce, 1_000);
    this.counts = new LRUCache({
      max: 2_000,
      ttl: limits.keptMs,
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { context }) => ({
        count: await this.count(context).catch(() => undefined),
      }),
    });
  }

  async describe(
    caller: Caller,
  ): Promise<Omit<Fleet, 'mayCheckHosts' | 'mayOffboard'>> {
    const rightsFor = await this.authorizer.ask(caller);
    const clusters = (await this.directory.all())
      .map(({ cluster }) => cluster)
      .filter(cluster => rightsFor(cluster).may('list'));
    const phases = new Map<string, number>();
    for (const { status } of clusters) {
      phases.set(status.phase, (phases.get(status.phase) ?? 0) + 1);
    }
    return {
      totalClusters: clusters.length,
      phases: Object.fromEntries(phases),
      hosts: [...this.hosts.values()].map(({ name, clusters: { error } }) => ({
        name,
        available: !error,
        message: error ? errorMessage(error) : '',
        clusters: clusters.filter(({ host }) => host === name).length,
      })),
    };
  }

  /** `list` is names joined by commas. */
  async countNodes(caller: Caller, list: string): Promise<NodeCounts> {
    const asked = { clusters: list ? list.split(',') : [] };
    const names = new Set(parseInput(namesSchema, asked, 'query').clusters);
    const rightsFor = await this.authorizer.ask(caller, 'inspect');
    const visible = (await this.directory.all())
      .filter(({ cluster }) => names.has(cluster.name))
      .map(found => ({ ...found, rights: rightsFor(found.cluster) }))
      .filter(
        ({ rights }) =>
          rights.may('list') && rights.may('inspect') && rights.sees(undefined),
      );
    const counted = new Map<string, NodeCount>();
    const counting = visible.map(async authorized => {
      const { count } = await this.counts.forceFetch(cacheKeyOf(authorized), {
        context: authorized,
      });
      if (count) {
        counted.set(authorized.cluster.name, count);
      }
    });
    // A count that arrives later is cached for the next request.
    await withTimeout(this.limits.requestMs, Promise.all(counting)).catch(
      () => {},
    );
    return { clusters: Object.fromEntries(counted) };
  }

  private count(authorized: AuthorizedCluster): Promise<NodeCount> {
    return this.semaphore.run(AbortSignal.timeout(MAX_WAIT_MS), () =>
      withTimeout(this.limits.tenantMs, signal => {
        const counting = this.access.withSession(authorized, ({ client }) =>
          countNodes(client.withSignal(signal)),
        );
        return untilAborted(counting, signal);
      }),
    );
  }
}
