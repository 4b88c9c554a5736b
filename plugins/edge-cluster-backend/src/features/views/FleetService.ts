import {
  dnsLabelSchema,
  Fleet,
  NodeCounts,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Host } from '../../hosts/Host';
import { countNodes, NodeCount } from './views';
import { errorMessage } from '../../util/errorMessage';
import { deadline, untilAborted } from '../../util/timing';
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

/** Figures over many clusters. Those that the caller may not see are left out, not refused. */
export class FleetService {
  private readonly turns: Semaphore;
  /** A failure is kept too, so that a dead tenant does not slow every request. */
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
    this.turns = new Semaphore(limits.atOnce, 1_000);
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
    const names = new Set(
      parseInput(
        namesSchema,
        { clusters: list ? list.split(',') : [] },
        'query',
      ).clusters,
    );
    const rightsFor = await this.authorizer.ask(caller, 'inspect');
    const visible = (await this.directory.all())
      .filter(({ cluster }) => names.has(cluster.name))
      .map(found => ({ ...found, standing: rightsFor(found.cluster) }))
      .filter(
        ({ standing }) =>
          standing.may('list') &&
          standing.may('inspect') &&
          standing.sees(undefined),
      );
    const counted = new Map<string, NodeCount>();
    const counting = visible.map(async admitted => {
      const { count } = await this.counts.forceFetch(cacheKeyOf(admitted), {
        context: admitted,
      });
      if (count) {
        counted.set(admitted.cluster.name, count);
      }
    });
    // What comes later is kept for the next request.
    await untilAborted(
      Promise.all(counting),
      deadline(this.limits.requestMs, 'it is late'),
    ).catch(() => {});
    return { clusters: Object.fromEntries(counted) };
  }

  private async count(admitted: AuthorizedCluster): Promise<NodeCount> {
    const endTurn = await this.turns.take(
      deadline(MAX_WAIT_MS, 'its turn did not come'),
    );
    const signal = deadline(this.limits.tenantMs, 'it is slow');
    return untilAborted(
      this.access.withSession(admitted, ({ client }) =>
        countNodes(client.withSignal(signal)),
      ),
      signal,
    ).finally(endTurn);
  }
}
