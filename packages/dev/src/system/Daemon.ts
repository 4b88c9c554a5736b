import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readIfPresent, readJson, writeJson } from './files.ts';
import { interrupted } from './interrupts.ts';
import { lastLines } from './output.ts';

const KILL_WAIT_MS = 10_000;

/** A process id alone could be another program's by now, such as after a reboot. */
export interface ProcessIdentity {
  pid: number;
  startedAt?: string;
}

/** When the process started, or undefined if it has ended. */
function startTimeOf(pid: number): string | undefined {
  if (process.platform !== 'linux') {
    const { stdout } = spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, TZ: 'UTC' },
    });
    return stdout.trim() || undefined;
  }
  try {
    const stat = readIfPresent(`/proc/${pid}/stat`) ?? '';
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? undefined : fields[18];
  } catch {
    return undefined;
  }
}

export function identify(pid: number): ProcessIdentity {
  return { pid, startedAt: startTimeOf(pid) };
}

export function isAlive(identity: ProcessIdentity | undefined): boolean {
  return (
    identity?.startedAt !== undefined &&
    startTimeOf(identity.pid) === identity.startedAt
  );
}

/** A program that outlives the command that starts it. */
export class Daemon {
  readonly name: string;
  readonly logPath: string;
  readonly #recordPath: string;

  constructor(stateDir: string, name: string) {
    this.name = name;
    this.logPath = join(stateDir, 'logs', `${name}.log`);
    this.#recordPath = join(stateDir, 'run', `${name}.json`);
  }

  isRunning(): boolean {
    return isAlive(this.#read());
  }

  /** Whether it ended without being asked to. */
  hasCrashed(): boolean {
    const identity = this.#read();
    // Read again: a stop may have removed the record and ended the process meanwhile.
    return (
      !!identity && !isAlive(identity) && this.#read()?.pid === identity.pid
    );
  }

  describeLog(): string {
    const tail = lastLines(readIfPresent(this.logPath) ?? '', 25);
    return `The end of ${this.logPath}:\n${tail}`;
  }

  /** The program is Node, unless given. */
  async start(
    args: string[],
    options: { program?: string; cwd: string; env?: NodeJS.ProcessEnv },
  ): Promise<void> {
    interrupted.throwIfAborted();
    mkdirSync(dirname(this.logPath), { recursive: true });
    const log = openSync(this.logPath, 'a', 0o600);
    const child = spawn(options.program ?? process.execPath, args, {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      detached: true,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    await once(child, 'spawn');
    child.unref();
    writeJson(this.#recordPath, identify(Number(child.pid)));
  }

  /** Asks it to end, and kills it after the grace period. With none, it kills at once. */
  async stop(graceMs: number): Promise<void> {
    const identity = this.#read();
    rmSync(this.#recordPath, { force: true });
    if (identity && graceMs > 0) {
      await this.#signal(identity, 'SIGTERM', graceMs);
    }
    if (identity) {
      await this.#signal(identity, 'SIGKILL', KILL_WAIT_MS);
    }
  }

  async #signal(
    identity: ProcessIdentity,
    signal: NodeJS.Signals,
    waitMs: number,
  ): Promise<void> {
    try {
      if (isAlive(identity)) {
        process.kill(-identity.pid, signal);
      }
    } catch (error) {
      if (isAlive(identity)) {
        throw error;
      }
    }
    const deadline = Date.now() + waitMs;
    while (isAlive(identity) && Date.now() < deadline) {
      await sleep(50);
    }
  }

  #read(): ProcessIdentity | undefined {
    return readJson<ProcessIdentity>(this.#recordPath);
  }
}
