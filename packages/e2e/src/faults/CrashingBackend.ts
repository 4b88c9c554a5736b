import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { eventually, stopBackend, tempPath, writeTempFile } from '../harness';
import { BackendProcess, STACK_PORT } from '../support/BackendProcess';
import { freeLeases } from './leases';

export interface CrashPlan {
  /** Of all the objects that are written to, from 0 to 1. The seed picks them. */
  share: number;
  /** A pattern that a write's method, path or body must match. */
  only?: string;
  /** Lists the writes that it has died after, each of which then passes. */
  logPath: string;
}

/** Stands in for the stack's backend, and is started again each time that it dies. */
export class CrashingBackend {
  private readonly planPath = tempPath('plan.json');
  private current!: BackendProcess;
  private lives?: Promise<void>;
  private isStopped = false;

  static async start(config?: object): Promise<CrashingBackend> {
    await stopBackend();
    const backend = new CrashingBackend();
    backend.lives = backend.live(config);
    await backend.current.waitUntilReady();
    return backend;
  }

  /** Has the backend die after each new write during `work`, and gives those writes. */
  async dyingDuring(
    plan: Omit<CrashPlan, 'logPath'>,
    work: () => Promise<unknown>,
  ): Promise<string[]> {
    const logPath = writeTempFile('writes.txt', '');
    const text = JSON.stringify({ ...plan, logPath });
    renameSync(writeTempFile('plan.json', text), this.planPath);
    try {
      await work();
    } finally {
      rmSync(this.planPath);
    }
    await eventually(() => this.current.waitUntilReady());
    return readFileSync(logPath, 'utf8').split('\n').slice(0, -1);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.current.stop();
    await this.lives;
  }

  private async live(config?: object): Promise<void> {
    const preload = {
      path: join(repoRoot(), 'packages/e2e/src/faults/dieAfterWrite.ts'),
      env: { EDGE_CLUSTER_CRASH_PLAN: this.planPath },
    };
    while (!this.isStopped) {
      this.current = new BackendProcess({ port: STACK_PORT, config, preload });
      await this.current.ended;
      await freeLeases();
    }
  }
}
