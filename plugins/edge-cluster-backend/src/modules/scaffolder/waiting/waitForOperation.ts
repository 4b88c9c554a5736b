import {
  formatDurationSeconds,
  type Cluster,
  type Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from '../ActionRun';
import { pollCluster } from './pollCluster';
import { reasonToGiveUp } from './stalls';

function titleOf(run: ActionRun, { type }: Operation): string {
  return `The ${type.toLowerCase()} of cluster ${run.name}`;
}

function logCompletion(run: ActionRun, operation: Operation): void {
  const { downtimeSeconds, message } = operation;
  const downtime =
    downtimeSeconds === undefined
      ? ''
      : `, after ${formatDurationSeconds(downtimeSeconds)} of downtime`;
  run.log(`${titleOf(run, operation)} is complete${downtime}`);
  if (message) {
    run.log(message);
  }
}

/** The restore that seeds a new cluster never turns Failed: it is retried like any create, so the cluster's status decides. */
function throwIfCreateFailed(cluster: Cluster): void {
  const { fromBackup, status } = cluster;
  const isCreate =
    fromBackup && status.operation?.type === 'Restore' && !status.firstReadyAt;
  const reason = isCreate && reasonToGiveUp(cluster, cluster, 0);
  if (reason) {
    throw new Error(reason);
  }
}

/** Follows one restore or move until it is Completed, and gives the cluster as it was then. */
export async function waitForOperation(
  run: ActionRun,
  clusterId: string,
  started: Operation,
): Promise<{ cluster: Cluster; operation: Operation }> {
  const title = titleOf(run, started);
  const poll = pollCluster(run, clusterId);
  let stage: string | undefined;
  for (; ; await run.pause()) {
    const cluster = await poll();
    const { operation, phase, message } = cluster.status;
    if (operation?.id !== started.id) {
      if (
        operation &&
        Date.parse(operation.startedAt) > Date.parse(started.startedAt)
      ) {
        throw new Error(
          `${title} has ended, but a later operation has replaced its outcome`,
        );
      }
      run.waitingOn(
        phase === 'Unknown' ? message : 'Waiting for the controller',
      );
      continue;
    }
    if (operation.phase === 'Failed') {
      throw new Error(`${title} failed: ${operation.message}`);
    }
    if (operation.phase === 'Completed') {
      logCompletion(run, operation);
      return { cluster, operation };
    }
    throwIfCreateFailed(cluster);
    if (operation.message && operation.message !== stage) {
      stage = operation.message;
      run.log(stage);
    }
    run.waitingOn(phase === 'Unknown' ? message : operation.message || message);
  }
}
