import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { clusterNamespace, EdgeCluster } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import { sameJson } from '../util/json';
import { sleep } from '../util/timing';
import { ClusterMemory } from './ClusterMemory';
import { HostObjects } from './HostObjects';
import { LeaderLease } from './LeaderLease';
import { ControllerParts, Reconciler } from './Reconciler';
import { WorkQueue, WorkResult } from './WorkQueue';

// Runs mostly wait on the network, so a few dead tenants leave room for the rest.
const CONCURRENCY = 32;
const RESYNC_MS = 5 * 60_000;

/** All of an object that calls for work. A write of our own status does not. */
function intent({ metadata }: EdgeCluster): unknown {
  return [
    metadata.uid,
    metadata.generation,
    metadata.deletionTimestamp,
    metadata.finalizers,
  ];
}

/** Reconciles one host's clusters until `signal` aborts. Keys are the clusters' namespaces, which go by id. */
async function lead(
  parts: ControllerParts,
  signal: AbortSignal,
): Promise<void> {
  const { host } = parts;
  const known = new Map<string, { name: string; memory: ClusterMemory }>();
  const queue = new WorkQueue({
    concurrency: CONCURRENCY,
    run,
    onError: (key, error) => {
      if (!signal.aborted) {
        host.logger.warn(`A reconcile failed: ${errorMessage(error)}`, {
          cluster: known.get(key)?.name,
        });
      }
    },
  });
  const objects = new HostObjects(
    host.client.withSignal(signal),
    {
      onNamespaceChange: key => queue.add(key),
      onHostChange: () => known.forEach((_, key) => queue.add(key)),
    },
    signal,
  );
  const reconciler = new Reconciler(parts, objects, signal);

  async function run(key: string): Promise<WorkResult> {
    const entry = known.get(key);
    const cluster = entry && host.cached(entry.name);
    if (entry && cluster && clusterNamespace(cluster) === key) {
      // While the host cannot be listed, the cache is no ground to act on. Its return enqueues everything.
      return host.clusters.error
        ? {}
        : reconciler.reconcile(cluster, entry.memory);
    }
    entry?.memory.stopWatching();
    known.delete(key);
    return {};
  }

  function enqueue(cluster: EdgeCluster): void {
    const key = clusterNamespace(cluster);
    if (!known.has(key)) {
      known.set(key, {
        name: cluster.metadata.name,
        memory: new ClusterMemory(() => queue.add(key)),
      });
    }
    queue.add(key);
  }

  const enqueueAll = (): void => host.clusters.list().forEach(enqueue);
  const unsubscribe = host.subscribe({
    onListed: enqueueAll,
    onClusterChange: (before, after) => {
      if (!before || !after || !sameJson(intent(before), intent(after))) {
        [before, after].forEach(cluster => cluster && enqueue(cluster));
      }
    },
  });
  host.logger.info('This backend now reconciles the host');
  while (!signal.aborted) {
    enqueueAll();
    await sleep(RESYNC_MS, signal);
  }
  unsubscribe();
  await queue.stop();
  known.forEach(({ memory }) => memory.stopWatching());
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
