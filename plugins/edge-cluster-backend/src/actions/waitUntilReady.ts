import { NotFoundError } from '@backstage/errors';
import {
  CLUSTER_STAGES,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';

// Reads come from a cache, which may not have seen a write that was just accepted.
const CACHE_LAG_MS = 5_000;

function logNewStages(
  run: ActionRun,
  { status }: Cluster,
  logged: Set<string>,
): void {
  for (const { type, title } of CLUSTER_STAGES) {
    const isDone = status.conditions.some(
      condition => condition.type === type && condition.status === 'True',
    );
    if (isDone && !logged.has(type)) {
      logged.add(type);
      run.log(`${title}: done`);
    }
  }
}

/** The cluster that has the name, allowing for one that an earlier step has only just requested. */
export async function expectCluster(run: ActionRun): Promise<Cluster> {
  const mayBeMissingUntil = Date.now() + CACHE_LAG_MS;
  for (; Date.now() < mayBeMissingUntil; await run.pause()) {
    const cluster = await run.findCluster();
    if (cluster) {
      return cluster;
    }
    run.waitingOn(`There is no cluster ${run.name} yet`);
  }
  throw new NotFoundError(`There is no cluster ${run.name}`);
}

/** Follows one cluster, by id, until it is Ready at this generation or a later one. */
export async function waitUntilReady(
  run: ActionRun,
  target: Pick<Cluster, 'id' | 'generation'>,
): Promise<Cluster> {
  const loggedStages = new Set<string>();
  let mayBeMissingUntil = Date.now() + CACHE_LAG_MS;
  for (; ; await run.pause()) {
    const cluster = await run.findCluster();
    if (cluster?.id !== target.id) {
      if (Date.now() < mayBeMissingUntil) {
        continue;
      }
      throw new Error(`Cluster ${run.name} was deleted`);
    }
    mayBeMissingUntil = 0;

    const { phase, message, observedGeneration } = cluster.status;
    if (phase === 'Deleting') {
      throw new Error(`Cluster ${run.name} is being deleted`);
    }
    if (observedGeneration < target.generation) {
      run.waitingOn(
        phase === 'Unknown' ? message : 'Waiting for the controller',
      );
      continue;
    }
    logNewStages(run, cluster, loggedStages);
    if (phase === 'Failed') {
      throw new Error(`Cluster ${run.name} failed: ${message}`);
    }
    if (phase === 'Ready') {
      run.log(`Cluster ${run.name} is Ready`);
      return cluster;
    }
    run.waitingOn(message);
  }
}
