import { spawn, type ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { interrupted } from './interrupts.ts';
import { lastLines, type Write } from './output.ts';
import { repoRoot } from './paths.ts';

const DEFAULT_TIMEOUT_MS = 30 * 60_000;

export interface RunOptions {
  /** The checkout, unless given. */
  cwd?: string;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
}

/** Also ends what the child has started, such as a test's API server. */
function killGroup({ pid }: ChildProcess): void {
  try {
    process.kill(-Number(pid));
  } catch {
    // The group has ended by itself.
  }
}

function exitCodeOf(
  child: ChildProcess,
  leadsGroup: boolean = false,
): Promise<number> {
  const stop = (): unknown => (leadsGroup ? killGroup(child) : child.kill());
  interrupted.addEventListener('abort', stop);
  return new Promise<number>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, signal) =>
      resolve(signal ? 128 + constants.signals[signal] : Number(code)),
    );
  }).finally(() => interrupted.removeEventListener('abort', stop));
}

/** Runs a program on this terminal, or with its output sent to `write`, and gives its exit code. */
export async function runVisibly(
  program: string,
  args: string[],
  {
    cwd = repoRoot(),
    env,
    timeoutMs,
    write,
  }: RunOptions & { write?: Write } = {},
): Promise<number> {
  interrupted.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: Boolean(write),
    stdio: write ? ['ignore', 'pipe', 'pipe'] : 'inherit',
    timeout: timeoutMs,
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', text => write?.(text));
  }
  return exitCodeOf(child, Boolean(write));
}

/** Runs a program and gives its output. A failure throws, with the end of what it said. */
export async function runQuietly(
  program: string,
  args: string[],
  options: RunOptions & { input?: string; onOutput?(text: string): void } = {},
): Promise<string> {
  const { cwd = repoRoot(), env, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  interrupted.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: 'pipe',
    timeout: timeoutMs,
  });
  // A program may exit without reading. Its exit code tells the outcome.
  child.stdin.on('error', () => {}).end(options.input);
  let output = '';
  let everything = '';
  child.stdout.setEncoding('utf8').on('data', text => {
    options.onOutput?.(text);
    output += text;
    everything += text;
  });
  child.stderr.setEncoding('utf8').on('data', text => {
    everything += text;
  });
  if ((await exitCodeOf(child)) !== 0) {
    throw new Error(
      `${basename(program)} failed: ${lastLines(everything, 30)}`,
    );
  }
  return output;
}
