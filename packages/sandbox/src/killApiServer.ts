import { resolve } from 'node:path';
import { readText } from './common/files.ts';
import { isRunning, readRecord } from './machine/runRecord.ts';
import type { StopOptions } from './types.ts';

/** Breadth first, so the host's own components come before any pod's. */
function findDescendant(root: number, program: string): number | undefined {
  const queue = [root];
  for (const pid of queue) {
    if (readText(`/proc/${pid}/comm`).trim() === program) return pid;
    const children = readText(`/proc/${pid}/task/${pid}/children`);
    queue.push(...(children.match(/\d+/g) ?? []).map(Number));
  }
  return undefined;
}

/** Kills a host's API server, which the host starts again a second later. */
export function killApiServer({
  stateDir,
  name = 'default',
}: StopOptions): void {
  const record = readRecord(name);
  const pid =
    record?.host &&
    record.stateDir === resolve(stateDir) &&
    isRunning(record) &&
    findDescendant(record.host.pid, 'kube-apiserver');
  if (!pid) throw new Error(`No API server runs from ${stateDir}.`);
  process.kill(pid, 'SIGKILL');
}
