import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { EdgeCluster, memberOf } from '../model/EdgeCluster';
import { isMember } from '../model/members';
import { errorMessage, stackOf } from '../util/errorMessage';
import { sameJson } from '../util/json';
import { sleep } from '../util/timing';
import type { ControllerParts } from './Builder';
import { ClusterRuntime } from '../engine/ClusterRuntime';
import { ConfigRollouts } from '../features/controlplane/config/ConfigRollouts';
import { healthNotice, isNewlyReady } from '../features/clusters/healthNotices';
import { HealthNotifier } from '../features/clusters/HealthNotifier';
import { HostObjects } from '../engine/HostObjects';
import { LeaderLease } from '../engine/LeaderLease';
import { recreateObjects } from '../features/clusters/orphans';
import { PoolKeeper } from '../features/clusters/pools/PoolKeeper';
import { Reconciler } from './Reconciler';
import {
  isNewcomer,
  roomNeedOf,
} from '../features/controlplane/capacity/precedence';
import { WorkQueue, WorkResult } from '../engine/WorkQueue';

// Runs mostly wait on the network, so a few dead tenants leave room for the rest.
const CONCURRENCY = 32;
const RESYNC_MS = 5 * 60_000;
// In the queue beside clusters' names, none of which has a slash.
const POOLS_KEY = '/pools';
const ORPHANS_KEY = '/orphans';

/** All of an object that calls for work. A write of our own status does not. */
function intent({ metadata }: EdgeCluster): unknown {
  return [
    metadata.uid,
    metadata.generation,
    metadata.deletionTimestamp,
    metadata.finalizers,
    metadata.annotations,
  ];
}

function tellOfChange(
  { meters }: ControllerParts,
  notifier: HealthNotifier,
  before: EdgeCluster,
  after: EdgeCluster,
): void {
  if (isNewlyReady(before, after)) {
    meters.created(after);
  }
  const notice = healthNotice(before, after);
  if (notice) {
    notifier.tell(after, notice);
  }
}

/** Reconciles one host's clusters, by name, until `signal` aborts. */
async function lead(
  parts: ControllerParts,
  signal: AbortSignal,
): Promise<void> {
  const { host, meters } = parts;
  const memories = new Map<string, { uid: string; runtime: ClusterRuntime }>();
  const queue = new WorkQueue({
    concurrency: CONCURRENCY,
    run,
    onError: (cluster, error) => {
      if (!signal.aborted) {
        meters.failed('Reconcile');
        host.logger.warn(`A reconcile failed: ${errorMessage(error)}`, {
          cluster,
          ...stackOf(error),
        });
      }
    },
  });
  const enqueueAll = (): void => {
    for (const { metadata } of [...host.clusters.list(), ...host.members()]) {
      queue.add(metadata.name);
    }
    queue.add(POOLS_KEY);
    queue.add(ORPHANS_KEY);
  };
  const enqueueIfChanged = (
    before?: EdgeCluster,
    after?: EdgeCluster,
  ): void => {
    if (!sameJson(before && intent(before), after && intent(after))) {
      for (const object of [before, after].flatMap(each => each ?? [])) {
        // The member first, since the cluster waits for its namespace.
        queue.add(memberOf(object)?.name ?? object.metadata.name);
        queue.add(object.metadata.name);
      }
    }
  };
  const objects = new HostObjects(
    host.client.withSignal(signal),
    host.config.namespace,
    { onClusterChange: name => queue.add(name), onHostChange: enqueueAll },
    signal,
  );
  const rollouts = new ConfigRollouts(
    () => host.clusters.list(),
    parts.settings.rolloutBatchSize,
    name => queue.add(name),
  );
  const notifier = new HealthNotifier(parts, signal);
  const reconciler = new Reconciler(parts, objects, rollouts, signal);
  const keeper = new PoolKeeper(
    host,
    objects.client,
    parts.pools,
    parts.checker,
  );

  async function run(name: string): Promise<WorkResult> {
    if (name === POOLS_KEY) {
      return host.clusters.error || objects.isSystemNamespaceDeleted
        ? {}
        : keeper.keep();
    }
    if (name === ORPHANS_KEY) {
      await (host.clusters.error ?? recreateObjects(host, objects));
      return {};
    }
    const cluster = host.cached(name) ?? host.member(name);
    if (memories.get(name)?.uid !== cluster?.metadata.uid) {
      memories.get(name)?.runtime.close();
      memories.delete(name);
    }
    // While the host cannot be listed, the cache is no ground to act on. Its return enqueues everything.
    if (!cluster || host.clusters.error) {
      return {};
    }
    const runtime =
      memories.get(name)?.runtime ?? new ClusterRuntime(() => queue.add(name));
    memories.set(name, { uid: cluster.metadata.uid, runtime });
    return isMember(cluster)
      ? reconciler.reconcileMember(cluster, runtime)
      : reconciler.reconcile(cluster, runtime);
  }

  const unsubscribe = host.subscribe({
    onListed: enqueueAll,
    onClusterChange: (before, after) => {
      rollouts.onClusterChange(before, after);
      if (after && before?.metadata.uid === after.metadata.uid) {
        tellOfChange(parts, notifier, before, after);
      }
      enqueueIfChanged(before, after);
      if (!after) {
        queue.add(ORPHANS_KEY);
      }
      if (roomNeedOf(before) !== roomNeedOf(after)) {
        [...host.clusters.list(), ...host.members()]
          .filter(isNewcomer)
          .forEach(({ metadata }) => queue.add(metadata.name));
        queue.add(POOLS_KEY);
      }
    },
    onMemberChange: (before, after) => {
      enqueueIfChanged(before, after);
      queue.add(POOLS_KEY);
    },
  });
  const stopReporting = meters.report({
    clusters: () => host.clusters.list(),
    queueDepth: () => queue.depth,
  });
  host.logger.info('This backend now reconciles the host');
  while (!signal.aborted) {
    enqueueAll();
    await sleep(RESYNC_MS, signal);
  }
  unsubscribe();
  stopReporting();
  await queue.stop();
  memories.forEach(({ runtime }) => runtime.close());
}

/** Competes for a host's Lease, and reconciles the host while holding it. */
export async function runController(
  parts: ControllerParts,
  signal: AbortSignal,
): Promise<void> {
  const { host } = parts;
  // The first list makes the namespace that the Lease is in.
  await host.clusters.firstAttempt;
  await new LeaderLease({
    client: host.client,
    lease: { name: 'edge-cluster', namespace: host.config.namespace },
    identity: `${hostname()}_${randomUUID()}`,
    lead: term => lead(parts, term),
    onAttempt: error => {
      if (error && !host.leaseError) {
        host.logger.warn(`Cannot use the leader Lease: ${errorMessage(error)}`);
      }
      host.leaseError = error;
    },
  }).run(signal);
}
