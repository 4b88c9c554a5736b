import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { randomUUID } from 'node:crypto';

let root: string | undefined;

/** A new path, in a private folder that goes once the test file ends. */
export function tempPath(name: string): string {
  root ??= mkdtempSync(join(tmpdir(), 'edge-cluster-e2e-'));
  const dir = join(root, randomUUID());
  mkdirSync(dir);
  return join(dir, name);
}

export function writeTempFile(name: string, content: string): string {
  const path = tempPath(name);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

export function removeTempFiles(): void {
  if (root) {
    rmSync(root, { recursive: true, force: true });
  }
}
