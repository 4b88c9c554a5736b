import { readdirSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';

export function inRepo(path: string): string {
  return resolve(__dirname, '../../../../..', path);
}

export function readRepoFile(path: string): string {
  return readFileSync(inRepo(path), 'utf8');
}

/** The files below a folder whose paths match, as paths from the repository's root. */
export function filesBelow(folder: string, pattern: RegExp): string[] {
  return readdirSync(inRepo(folder), { recursive: true, encoding: 'utf8' })
    .map(name => posix.join(folder, name))
    .filter(path => pattern.test(path))
    .sort();
}

/** The TypeScript below a folder, without its tests. */
export function sourcesBelow(folder: string): string[] {
  return filesBelow(folder, /\.tsx?$/).filter(
    path => !/\.test\.|__testUtils__/.test(path),
  );
}

export const PAGES: string[] = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  'SECURITY.md',
  ...filesBelow('docs', /\.md$/),
  ...readdirSync(inRepo('plugins')).map(name => `plugins/${name}/README.md`),
];
