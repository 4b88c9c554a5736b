import { NotFoundError } from '@backstage/errors';
import {
  CLUSTER_STAGES,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { reasonToGiveUp, type Stall } from './stalls';

// Reads come from a cache, which may not have seen a write that was just accepted.
const CACHE_LAG_MS = 5_000;

interface Target extends Pick<Cluster, 'id' | 'generation'> {
  /** One that was there before this step, and so is no verdict on it. */
  earlierStall?: Stall;
}

function logNewStages(
  run: ActionRun,
  { status }: Cluster,
  logged: Set<string>,
): void {
  for (const { type, title } of CLUSTER_STAGES) {
    const isDone = status.conditions.some(
      condition =>
        condition.type === type &&
        condition.status === 'True' &&
        // One that is left from before a sleep says nothing of what runs now.
        condition.observedGeneration >= status.observedGeneration,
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

/** Follows one cluster, by id, until it is Ready or Sleeping as its spec asks, at this generation or a later one. */
export async function waitUntilSettled(
  run: ActionRun,
  target: Target,
): Promise<Cluster> {
  const loggedStages = new Set<string>();
  const startedAt = Date.now();
  let mayBeMissingUntil = startedAt + CACHE_LAG_MS;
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
    if (!cluster.sleeping) {
      logNewStages(run, cluster, loggedStages);
    }
    if (phase === (cluster.sleeping ? 'Sleeping' : 'Ready')) {
      run.log(`Cluster ${run.name} is ${phase}`);
      return cluster;
    }
    const reason = reasonToGiveUp(cluster, target, Date.now() - startedAt);
    if (reason) {
      throw new Error(reason);
    }
    run.waitingOn(message);
  }
}
