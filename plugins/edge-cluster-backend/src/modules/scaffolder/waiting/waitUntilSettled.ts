import { NotFoundError } from '@backstage/errors';
import {
  type Cluster,
  stagesOf,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from '../ActionRun';
import { CACHE_LAG_MS, pollCluster } from './pollCluster';
import { reasonToGiveUp, stallOf, type Stall } from './stalls';
import { waitForEntity } from './waitForEntity';
import { waitForOperation } from './waitForOperation';

type Target = Pick<Cluster, 'id' | 'host' | 'generation'> & {
  /** A stall from before this step, which does not mean that the step failed. */
  earlierStall?: Stall;
};

export function targetOf(cluster: Cluster): Target {
  const { id, host, generation } = cluster;
  return { id, host, generation, earlierStall: stallOf(cluster) };
}

function logNewStages(
  run: ActionRun,
  { workers, status }: Cluster,
  logged: Set<string>,
): void {
  for (const { type, title } of stagesOf({ workers })) {
    const isDone = status.conditions.some(
      condition =>
        condition.type === type &&
        condition.status === 'True' &&
        // A condition from before a sleep says nothing about what runs now.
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

/** Follows one cluster, by id, until it is Ready or Sleeping as its spec asks, at this generation or a later one, with no restore or move under way. */
export async function waitUntilSettled(
  run: ActionRun,
  first: Target,
): Promise<Cluster> {
  const loggedStages = new Set<string>();
  const poll = pollCluster(run, first.id);
  let target = first;
  let startedAt = Date.now();
  for (; ; await run.pause()) {
    const cluster = await poll();
    const { phase, message, observedGeneration, operation } = cluster.status;
    // A cluster that is made asleep is restored only once it wakes.
    if (operation?.phase === 'Running' && !cluster.sleeping) {
      const ended = await waitForOperation(run, cluster.id, operation);
      target = { ...target, earlierStall: stallOf(ended.cluster) };
      startedAt = Date.now();
      continue;
    }
    if (cluster.host !== target.host) {
      // Generations start again on a new host.
      target = { ...targetOf(cluster), earlierStall: target.earlierStall };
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

/** Waits until the cluster has settled, and its entity is in the catalog. */
export async function waitUntilUsable(
  run: ActionRun,
  target: Target,
): Promise<Cluster> {
  const settled = await waitUntilSettled(run, target);
  await waitForEntity(run, settled.id);
  return settled;
}
