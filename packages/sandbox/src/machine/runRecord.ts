import { existsSync, linkSync, rmSync } from 'node:fs';
import { readText, writeJson } from '../common/files.ts';
import type { HostName } from '../host/addresses.ts';
import { machineNames } from './machineNames.ts';

/** A process id is reused, but not with the same start time. */
export interface ProcessIdentity {
  pid: number;
  startTime: string;
}

/** What a run holds on the machine. There is one at most for each host, since names and addresses are fixed. */
export interface RunRecord {
  stateDir: string;
  cgroups: string[];
  /** The process that is starting the sandbox, until `host` is set. */
  starter: ProcessIdentity;
  host?: ProcessIdentity;
}

// Under /run it is gone after a reboot, as is all that it describes.
function recordPath(name: HostName): string {
  return `/run/${machineNames[name].sandbox}.json`;
}

/** Reads the start time from `/proc/<pid>/stat`. A zombie has none. */
export function startTimeOf(stat: string): string | undefined {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? undefined : fields[19];
}

export function identify(pid: number): ProcessIdentity {
  try {
    return { pid, startTime: startTimeOf(readText(`/proc/${pid}/stat`)) ?? '' };
  } catch {
    return { pid, startTime: '' };
  }
}

export function isAlive({ pid, startTime }: ProcessIdentity): boolean {
  return startTime !== '' && identify(pid).startTime === startTime;
}

export function isRunning(record: RunRecord): boolean {
  return isAlive(record.host ?? record.starter);
}

export function readRecord(name: HostName): RunRecord | undefined {
  return existsSync(recordPath(name))
    ? (JSON.parse(readText(recordPath(name))) as RunRecord)
    : undefined;
}

/** Of two that start at once, only one can make the link. */
export function createRecord(name: HostName, record: RunRecord): void {
  const draft = writeJson(`${recordPath(name)}.${process.pid}`, record);
  try {
    linkSync(draft, recordPath(name));
  } catch (cause) {
    throw new Error('Another sandbox is starting; wait for it or stop it.', {
      cause,
    });
  } finally {
    rmSync(draft);
  }
}

export function updateRecord(name: HostName, record: RunRecord): void {
  writeJson(recordPath(name), record);
}

export function removeRecord(name: HostName): void {
  rmSync(recordPath(name), { force: true });
}
