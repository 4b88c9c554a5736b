import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, sha256, writeText } from '../common/files.ts';
import { hostAddresses } from '../host/addresses.ts';
import { Programs } from '../programs/Programs.ts';
import type { Mirror } from '../types.ts';
import { contentOf, type MirrorFile, mirrorFiles } from './mirrorFiles.ts';

export const mirrorPort = 8880;

/** The cache saves each start from reading half a gigabyte. A program's path changes with its version. */
async function digestOf(file: MirrorFile, cacheDir: string): Promise<string> {
  const note = join(cacheDir, 'digests', sha256(file.header + file.program));
  if (!existsSync(note)) {
    const hash = createHash('sha256');
    for await (const chunk of contentOf(file)) hash.update(chunk);
    writeText(note, hash.digest('hex'));
  }
  return readText(note);
}

export async function describeMirror(cacheDir: string): Promise<Mirror> {
  return {
    url: `http://${hostAddresses.default.nodeAddress}:${mirrorPort}`,
    digests: await Promise.all(
      mirrorFiles(new Programs(cacheDir)).map(async file => ({
        file: file.file,
        sha256: await digestOf(file, cacheDir),
      })),
    ),
  };
}
