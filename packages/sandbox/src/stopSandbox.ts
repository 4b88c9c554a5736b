import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HostName } from './host/addresses.ts';
import { stateLayout } from './host/layout.ts';
import { removeCgroups } from './machine/cgroups.ts';
import { removeNetwork } from './machine/network.ts';
import {
  isAlive,
  isRunning,
  readRecord,
  removeRecord,
  type RunRecord,
} from './machine/runRecord.ts';
import type { StopOptions } from './types.ts';

/** To the host this is a power cut, which etcd and containerd are built to survive. */
export async function tearDown(
  name: HostName,
  { stateDir, host, cgroups }: RunRecord,
): Promise<void> {
  if (host && isAlive(host)) process.kill(host.pid, 'SIGKILL');
  await removeCgroups(cgroups);
  await removeNetwork(name);
  rmSync(stateLayout(stateDir).readyMark, { force: true });
  removeRecord(name);
}

/** Whether that host runs from this state folder. */
export function isSandboxRunning({
  stateDir,
  name = 'default',
}: StopOptions): boolean {
  const record = readRecord(name);
  return record?.stateDir === resolve(stateDir) && isRunning(record);
}

/** Ends a host and keeps its state. One that runs from another state folder is left alone. */
export async function stopSandbox({
  stateDir,
  name = 'default',
}: StopOptions): Promise<void> {
  const record = readRecord(name);
  if (record && (record.stateDir === resolve(stateDir) || !isRunning(record)))
    await tearDown(name, record);
}
