import type {
  Cluster,
  CreateOptions,
  Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ActionRun } from './ActionRun';
import { toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import type { OperationOutput } from './schemas';
import { waitForOperation } from './waiting/waitForOperation';
import {
  expectCluster,
  targetOf,
  waitUntilSettled,
} from './waiting/waitUntilSettled';

interface OperationRequest {
  verb: 'restore' | 'move' | 'rotate the keys of';
  /** The backup, the host or the keys. */
  subject: string;
  wait: boolean;
  send(options: CreateOptions): Promise<Cluster>;
}

function outputOf(operation: Operation): Omit<OperationOutput, 'name'> {
  const { id, message, downtimeSeconds, safetyBackupId } = operation;
  return { operationId: id, message, downtimeSeconds, safetyBackupId };
}

async function rehearse(
  run: ActionRun,
  { verb, send }: OperationRequest,
): Promise<OperationOutput> {
  const cluster = await run.findCluster();
  const answer =
    cluster && (await run.call(options => send({ ...options, dryRun: true })));
  const safetyBackup = answer?.safetyBackup;
  run.logSafetyBackup(safetyBackup);
  return { ...dryRunOutput(run, verb, cluster), safetyBackup };
}

/** Starts an operation, once however often the step runs, and waits for it and then for the cluster. */
export async function runOperation(
  run: ActionRun,
  request: OperationRequest,
): Promise<OperationOutput> {
  if (run.ctx.isDryRun) {
    return rehearse(run, request);
  }
  const { verb, subject, wait, send } = request;
  const key = `${verb}.${run.name}.${subject}`;
  const started = await run.ctx.checkpoint({
    key,
    fn: async () => {
      await expectCluster(run);
      const cluster = await run.call(options =>
        send({ ...options, idempotencyKey: run.idempotencyKey(subject) }),
      );
      const { operation } = cluster.status;
      if (!operation) {
        throw new Error(`The API did not say which operation it began`);
      }
      const { id, safetyBackup } = cluster;
      return { id, operation, output: { ...toOutput(cluster), safetyBackup } };
    },
  });
  const noun = started.operation.type.toLowerCase();
  run.log(`Requested ${noun} ${started.operation.id} of cluster ${run.name}`);
  const { safetyBackup } = started.output;
  run.logSafetyBackup(safetyBackup);
  if (!wait) {
    return { ...started.output, ...outputOf(started.operation) };
  }
  // The outcome is checkpointed, since a cluster shows only its last operation, and a later step may start another.
  const ended = await run.ctx.checkpoint({
    key: `${key}.outcome`,
    fn: async () => {
      const { cluster, operation } = await waitForOperation(
        run,
        started.id,
        started.operation,
      );
      return { operation, target: targetOf(cluster) };
    },
  });
  const settled = await waitUntilSettled(run, ended.target);
  return { ...toOutput(settled), ...outputOf(ended.operation), safetyBackup };
}
