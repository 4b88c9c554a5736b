import { existsSync } from 'node:fs';
import {
  chmod,
  copyFile,
  cp,
  mkdir,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { basename, dirname, join, normalize } from 'node:path';
import { programPath } from '../common/files.ts';
import { run } from '../common/run.ts';
import type { Entries, Entry } from './ImageSpec.ts';

/** The files that `ldd` names. */
export function parseLibraries(output: string): string[] {
  const missing = /(\S+) => not found/.exec(output);
  if (missing)
    throw new Error(
      `Install the system library ${missing[1]}: the sandbox's images need it.`,
    );
  return [...output.matchAll(/(?:^\s*|=> )(\/.*) \(0x/gm)].map(([, path]) =>
    normalize(path),
  );
}

async function librariesOf(program: string): Promise<string[]> {
  // ldd fails on a static program.
  return parseLibraries(await run('ldd', [program]).catch(() => ''));
}

async function copyOnce(source: string, target: string): Promise<void> {
  if (existsSync(target)) return;
  await mkdir(dirname(target), { recursive: true });
  await copyFile(source, target);
}

async function copyLibraries(
  root: string,
  program: string,
  target: string,
): Promise<void> {
  const libraries = await librariesOf(program);
  for (const library of libraries) {
    // A program from conda finds its own libraries in ../lib.
    const isSystem = /^(\/usr)?\/lib/.test(library);
    await copyOnce(
      library,
      isSystem
        ? join(root, library)
        : join(dirname(target), '../lib', basename(library)),
    );
  }
  if (libraries.length > 0) return;
  // Some programs that load no library still name the loader.
  for (const loader of await librariesOf('/bin/sh')) {
    if (basename(loader).startsWith('ld-'))
      await copyOnce(loader, join(root, loader));
  }
}

async function writeEntry(
  root: string,
  target: string,
  entry: Entry,
): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  if ('program' in entry) {
    await copyFile(entry.program, target);
    await chmod(target, 0o755);
    await copyLibraries(root, entry.program, target);
    if (entry.capability)
      await run(programPath('setcap'), [`${entry.capability}=+ep`, target]);
  } else if ('copy' in entry) {
    await cp(entry.copy, target, { recursive: true, verbatimSymlinks: true });
  } else if ('text' in entry) {
    await writeFile(target, entry.text, { mode: entry.mode ?? 0o644 });
  } else if ('link' in entry) {
    await symlink(entry.link, target);
  } else {
    await mkdir(target, { recursive: true });
    await chmod(target, entry.folderMode);
  }
}

/** Makes an image's file system in a folder. */
export async function writeRoot(root: string, entries: Entries): Promise<void> {
  for (const [path, entry] of Object.entries(entries))
    await writeEntry(root, join(root, path), entry);
}
