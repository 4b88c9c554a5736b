import { readFileSync } from 'node:fs';
import type {
  Cluster,
  Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { backUp, completed } from '../backups/operations';
import {
  admin,
  backendPid,
  createReadyCluster,
  deleteCluster,
  kubectlFor,
} from '../harness';
import { BULK, Writer } from '../lifecycle/Writer';
import { addSecondHost, SECOND_HOST } from '../support/secondHost';
import { printTable } from './report';

const MIB = 2 ** 20;
const LIMIT_MS = 20 * 60_000;

interface Measured<Result> {
  result: Result;
  seconds: number;
  riseMib: number;
}

function residentMib(): number {
  const status = readFileSync(`/proc/${backendPid()}/status`, 'utf8');
  return Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024;
}

/** How long `work` takes, and how far the backend's memory rises meanwhile. */
async function measured<Result>(
  work: () => Promise<Result>,
): Promise<Measured<Result>> {
  const [startedAt, before] = [performance.now(), residentMib()];
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, residentMib())), 20);
  const result = await work().finally(() => clearInterval(sampler));
  const seconds = (performance.now() - startedAt) / 1000;
  return { result, seconds, riseMib: peak - before };
}

describe('a backup, a restore and a move', () => {
  const rows = [['Snapshot', 'Operation', 'Takes', 'API down', 'Memory rise']];

  beforeAll(() => addSecondHost());

  afterAll(() => printTable('One run', rows));

  it.each([0, 510])(
    'with %d ConfigMaps of 1 MiB',
    async count => {
      const { name } = await createReadyCluster({
        distribution: 'kubernetes',
        storage: { size: '4Gi' },
      });
      const writer = await Writer.for(name);
      for (let index = 0; index < count; index++) {
        expect(await writer.write(`bulk-${index}`, BULK)).toBe(201);
      }
      await writer.stop();

      const taken = await measured(() => backUp(name));
      const { id, sizeBytes = 0 } = taken.result;
      const operate = (
        begin: () => Promise<Cluster>,
      ): Promise<Measured<Operation | undefined>> =>
        measured(async () => (await completed(await begin())).status.operation);
      const restored = await operate(() =>
        admin.restoreCluster(name, { backupId: id }),
      );
      const moved = await operate(() =>
        admin.moveCluster(name, { host: SECOND_HOST }),
      );

      for (const [operation, { seconds, riseMib }, downtime] of [
        ['Backup', taken, 0],
        ['Restore', restored, restored.result?.downtimeSeconds],
        ['Move', moved, moved.result?.downtimeSeconds],
      ] as const) {
        rows.push([
          `${(sizeBytes / MIB).toFixed(0)} MiB`,
          operation,
          `${seconds.toFixed(0)} s`,
          downtime ? `${downtime.toFixed(0)} s` : 'No',
          `${riseMib.toFixed(0)} MiB`,
        ]);
      }
      const kubectl = await kubectlFor(name);
      const table = await kubectl(['get', 'configmaps']);
      expect(table.match(/^bulk-/gm) ?? []).toHaveLength(count);
      await deleteCluster(name);
    },
    LIMIT_MS,
  );
});
