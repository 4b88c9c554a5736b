import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { EdgeCluster, warmSourceOf } from '../model/EdgeCluster';
import { errorMessage, stackOf } from '../util/errorMessage';
import { sameJson } from '../util/json';
import { sleep } from '../util/timing';
import { ClusterRuntime } from '../engine/ClusterRuntime';
import { ClusterWriter } from '../engine/ClusterWriter';
import {
  ConfigRollouts,
  isNewcomer,
  roomNeedOf,
} from '../features/controlplane';
import {
  healthNotice,
  HealthNotifier,
  isNewlyReady,
  PoolKeeper,
  recreateObjects,
} from '../features/clusters';
import { ReleaseRecorder } from '../features/deploy';
import { followNodes } from '../features/fleet';
import { HostObjects } from '../engine/HostObjects';
import { LeaderLease } from '../engine/LeaderLease';
import { WorkQueue, WorkResult } from '../engine/WorkQueue';
import type { ControllerParts } from './ControllerParts';
import type { Context } from './createContext';
import { createPipeline } from './pipeline';
import { reconcile } from './reconcile';

// Runs mostly wait on the network, so a few dead tenants leave room for the rest.
const CONCURRENCY = 32;
const RESYNC_MS = 5 * 60_000;
// These keys share the queue with clusters' names, which have no slash.
const POOLS_KEY = '/pools';
const ORPHANS_KEY = '/orphans';

/** What the controller keeps in the database. */
type Records = Pick<Context, 'lastKnown' | 'knownNodes'>;

/** The parts of an object whose change calls for a reconcile. The status is not among them. */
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
  { metrics }: ControllerParts,
  notifier: HealthNotifier,
  before: EdgeCluster,
  after: EdgeCluster,
): void {
  if (isNewlyReady(before, after)) {
    metrics.created(after);
  }
  const notice = healthNotice(before, after);
  if (notice) {
    notifier.tell(after, notice);
  }
}

/** Reconciles one host's clusters, by name, until `signal` aborts. */
async function lead(
  parts: ControllerParts,
  { lastKnown, knownNodes }: Records,
  signal: AbortSignal,
): Promise<void> {
  const { host, metrics } = parts;
  const runtimes = new Map<string, { uid: string; runtime: ClusterRuntime }>();
  const queue = new WorkQueue({
    concurrency: CONCURRENCY,
    run,
    onError: (cluster, error) => {
      if (!signal.aborted) {
        metrics.failed('Reconcile');
        host.logger.warn(`A reconcile failed: ${errorMessage(error)}`, {
          cluster,
          ...stackOf(error),
        });
      }
    },
  });
  const enqueueAll = (): void => {
    for (const { metadata } of [
      ...host.clusters.list(),
      ...host.warmClusters(),
    ]) {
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
        // The warm cluster comes first, since the new cluster waits for its namespace.
        queue.add(warmSourceOf(object)?.name ?? object.metadata.name);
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
  const configRollouts = new ConfigRollouts(
    () => host.clusters.list(),
    parts.settings.rolloutBatchSize,
    name => queue.add(name),
  );
  const notifier = new HealthNotifier(parts, signal);
  const pipeline = createPipeline(parts);
  const releases = new ReleaseRecorder(
    { ...parts, objects, signal },
    lastKnown,
  );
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
      await (host.clusters.error ?? lastKnown.forgetDeleted(host));
      await knownNodes.forgetDeleted(host);
      return {};
    }
    const cluster = host.cached(name) ?? host.warmCluster(name);
    if (runtimes.get(name)?.uid !== cluster?.metadata.uid) {
      runtimes.get(name)?.runtime.close();
      runtimes.delete(name);
    }
    // While the host cannot be listed, the cache may be stale. Every cluster is enqueued once the host is back.
    if (!cluster || host.clusters.error) {
      return {};
    }
    const runtime =
      runtimes.get(name)?.runtime ?? new ClusterRuntime(() => queue.add(name));
    runtimes.set(name, { uid: cluster.metadata.uid, runtime });
    const writer = new ClusterWriter(host, objects.client, cluster);
    await releases.beforeSleep(cluster, runtime);
    const context = {
      ...parts,
      pipeline,
      configRollouts,
      objects,
      writer,
      runtime,
      signal,
    };
    const result = await reconcile(context).finally(() =>
      followNodes(context, knownNodes),
    );
    await releases.refresh(writer.cluster, runtime);
    return result;
  }

  const unsubscribe = host.subscribe({
    onListed: enqueueAll,
    onClusterChange: (before, after) => {
      configRollouts.onClusterChange(before, after);
      if (after && before?.metadata.uid === after.metadata.uid) {
        tellOfChange(parts, notifier, before, after);
      }
      enqueueIfChanged(before, after);
      if (!after) {
        queue.add(ORPHANS_KEY);
      }
      if (roomNeedOf(before) !== roomNeedOf(after)) {
        [...host.clusters.list(), ...host.warmClusters()]
          .filter(isNewcomer)
          .forEach(({ metadata }) => queue.add(metadata.name));
        queue.add(POOLS_KEY);
      }
    },
    onWarmClusterChange: (before, after) => {
      enqueueIfChanged(before, after);
      queue.add(POOLS_KEY);
    },
  });
  const stopReporting = metrics.report({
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
  runtimes.forEach(({ runtime }) => runtime.close());
}

/** Competes for a host's Lease, and reconciles the host while holding it. */
export async function runController(
  parts: ControllerParts,
  records: Records,
  signal: AbortSignal,
): Promise<void> {
  const { host } = parts;
  // The first list makes the namespace that the Lease is in.
  await host.clusters.firstAttempt;
  await new LeaderLease({
    client: host.client,
    lease: { name: 'edge-cluster', namespace: host.config.namespace },
    identity: `${hostname()}_${randomUUID()}`,
    lead: term => lead(parts, records, term),
    onAttempt: error => {
      if (error && !host.leaseError) {
        host.logger.warn(`Cannot use the leader Lease: ${errorMessage(error)}`);
      }
      host.leaseError = error;
    },
  }).run(signal);
}
