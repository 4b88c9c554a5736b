import { readdirSync, readFileSync } from 'node:fs';
import type { V1Pod } from '@kubernetes/client-node';

const TICKS_PER_SECOND = 100;

function read(pid: number, file: string): string {
  return readFileSync(`/proc/${pid}/${file}`, 'utf8');
}

/** The processes of a pod's containers, which must run on this machine. */
export function processesOf({ metadata, status }: V1Pod): number[] {
  const groups = readdirSync('/proc')
    .map(Number)
    .filter(Number.isInteger)
    .flatMap(pid => {
      try {
        return [{ pid, group: read(pid, 'cgroup') }];
      } catch {
        // It has just ended.
        return [];
      }
    });
  const containers = [
    ...(status?.initContainerStatuses ?? []).filter(
      ({ state }) => state?.running,
    ),
    ...(status?.containerStatuses ?? []),
  ];
  return containers.flatMap(({ name, containerID }) => {
    const id = String(containerID?.split('//')[1]);
    const own = groups.filter(({ group }) => group.includes(id));
    if (own.length === 0) {
      throw new Error(`No process here belongs to ${metadata?.name}/${name}.`);
    }
    return own.map(({ pid }) => pid);
  });
}

export function usageOf(pids: number[]): {
  residentMib: number;
  anonymousMib: number;
  processorSeconds: number;
} {
  let [residentKib, kib, ticks] = [0, 0, 0];
  for (const pid of pids) {
    const status = read(pid, 'status');
    residentKib += Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]);
    kib += Number(/RssAnon:\s*(\d+)/.exec(status)?.[1]);
    // The 14th and 15th fields, counted from the end of the second.
    const fields = read(pid, 'stat').split(') ')[1].split(' ');
    ticks += Number(fields[11]) + Number(fields[12]);
  }
  return {
    residentMib: residentKib / 1024,
    anonymousMib: kib / 1024,
    processorSeconds: ticks / TICKS_PER_SECOND,
  };
}
