import { createHash } from 'node:crypto';
import {
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Reads a file that `./dev` or a tool of its own wrote, so its shape is known. */
export function readJson<Content>(path: string): Content | undefined {
  const text = readIfPresent(path);
  return text === undefined ? undefined : JSON.parse(text);
}

/** Writes a file that only its owner can read, whole or not at all. */
export function writePrivate(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  const partial = `${path}.${process.pid}.partial`;
  writeFileSync(partial, content, { mode: 0o600 });
  renameSync(partial, path);
}

export function writeJson(path: string, content: unknown): void {
  writePrivate(path, `${JSON.stringify(content, undefined, 2)}\n`);
}

/** Changes when a matching file comes, goes or changes. Tests do not count. */
export function hashFiles(root: string, patterns: string[]): string {
  const hash = createHash('sha256');
  for (const file of globSync(patterns, { cwd: root }).sort()) {
    const path = join(root, file);
    if (statSync(path).isFile() && !/\.test\.tsx?$/.test(file)) {
      hash.update(`${file}\0`).update(readFileSync(path)).update('\0');
    }
  }
  return hash.digest('hex');
}

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map(dir => join(dir, program))
    .find(path => existsSync(path));
}

export function prependToPath(dir: string): void {
  process.env.PATH = [dir, process.env.PATH].join(delimiter);
}
