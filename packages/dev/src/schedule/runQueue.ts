import { setTimeout as sleep } from 'node:timers/promises';
import { interrupted } from '../system/interrupts.ts';
import type { CpuGate } from './CpuGate.ts';

const RECHECK_MS = 500;

/** Something that only so many jobs can use at once. */
export interface Resource {
  capacity: number;
}

export interface Job {
  uses?: Resource;
  /** Reports its own failure, and never rejects. */
  run(): Promise<void>;
}

export interface Concurrency {
  /** This many jobs run whatever the load. */
  min: number;
  max: number;
  /** How many cores must be idle for a job beyond `min` to start. */
  idleCores: number;
}

export const ONE_BY_ONE: Concurrency = { min: 1, max: 1, idleCores: 0 };

/** Starts the jobs in order, as their resources and the load allow. Queues that share a gate share the spare CPU. */
export async function runQueue(
  jobs: Job[],
  { min, max, idleCores }: Concurrency,
  gate: Pick<CpuGate, 'idleCores' | 'noteStart'>,
): Promise<void> {
  const waiting = new Set(jobs);
  const running = new Map<Job, Promise<unknown>>();
  const hasResource = ({ uses }: Job): boolean =>
    !uses ||
    [...running.keys()].filter(job => job.uses === uses).length < uses.capacity;

  while (waiting.size > 0 && !interrupted.aborted) {
    const hasSpareCpu = gate.idleCores() >= idleCores;
    const next = [...waiting].find(hasResource);
    if (next && running.size < (hasSpareCpu ? max : min)) {
      gate.noteStart();
      waiting.delete(next);
      running.set(
        next,
        next.run().then(() => running.delete(next)),
      );
    } else {
      await Promise.race([sleep(RECHECK_MS), ...running.values()]);
    }
  }
  await Promise.all(running.values());
  interrupted.throwIfAborted();
}
