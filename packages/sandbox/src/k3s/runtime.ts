import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, networkInterfaces } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf } from '../common/waitFor.ts';
import type { Options } from './Options.ts';

export const defaultDataDir = '/var/lib/rancher/k3s';
export const nodeDir = '/etc/rancher/node';

const children = new Set<ChildProcess>();
let isStopping = false;

export function log(line: string): void {
  process.stderr.write(`k3s stand-in: ${line}\n`);
}

export function fail(error: unknown): never {
  children.forEach(child => child.kill('SIGKILL'));
  log(`fatal: ${messageOf(error)}`);
  process.exit(1);
}

/** When a part fails, k3s logs why, shuts down in good order and exits with 0. */
export function requestShutdown(error: unknown): void {
  log(`level=error msg="Shutdown request received: ${messageOf(error)}"`);
  stop();
}

export function stop(): void {
  isStopping = true;
  children.forEach(child => child.kill());
  setTimeout(() => {
    children.forEach(child => child.kill('SIGKILL'));
    process.exit(0);
  }, 500);
}

/** k3s is one process, so the end of any part is the end of all, and k3s can name the part's error. */
export function startPart(program: string, args: string[]): void {
  const child = spawn(program, args, { stdio: ['ignore', 'inherit', 'pipe'] });
  children.add(child);
  let cause: string | undefined;
  createInterface({ input: child.stderr }).on('line', line => {
    process.stderr.write(`${line}\n`);
    cause = /^Error: (.+)/.exec(line)?.[1] ?? cause;
  });
  child.on('error', fail).on('exit', (code, signal) => {
    if (!isStopping)
      requestShutdown(
        `${basename(program)} exited: ${cause ?? signal ?? `code ${code}`}`,
      );
  });
}

export function requireWritable(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, '.writable'), '');
    rmSync(join(dir, '.writable'));
  } catch (cause) {
    throw new Error(
      `k3s must be able to write to ${dir}: ${messageOf(cause)}`,
      { cause },
    );
  }
}

export function nodeNameOf(options: Options): string {
  return (options.text('node-name') ?? hostname()).toLowerCase();
}

export function nodeIpsOf(options: Options): string[] {
  const given = options.items('node-ip');
  if (given.length > 0) return given;
  const own = Object.values(networkInterfaces())
    .flat()
    .find(address => address?.family === 'IPv4' && !address.internal);
  if (!own) throw new Error('this node has no address; set node-ip');
  return [own.address];
}
