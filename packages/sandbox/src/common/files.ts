import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export function readText(path: string): string {
  return readFileSync(path, 'utf8');
}

/** Writes a private file whole or not at all, making its folder, and gives its path. */
export function writeText(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.partial`, text, { mode: 0o600 });
  renameSync(`${path}.partial`, path);
  return path;
}

export function writeJson(path: string, value: unknown): string {
  return writeText(path, `${JSON.stringify(value, undefined, 2)}\n`);
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export const systemDirs = ['/usr/sbin', '/usr/bin', '/sbin', '/bin'];

/** Looks in the system's folders first: they are not always on PATH, and their programs fit its libraries. */
export function findProgram(name: string): string | undefined {
  return [...systemDirs, ...(process.env.PATH ?? '').split(delimiter)]
    .map(dir => join(dir, name))
    .find(existsSync);
}

export function programPath(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`Install ${name}: the sandbox needs it.`);
  return path;
}
