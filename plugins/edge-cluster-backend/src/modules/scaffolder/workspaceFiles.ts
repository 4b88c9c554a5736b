import { readdir, readFile, stat } from 'node:fs/promises';
import { join, posix, relative, sep } from 'node:path';
import { resolveSafeChildPath } from '@backstage/backend-plugin-api';
import { InputError, isError } from '@backstage/errors';
import { escape, Minimatch } from 'minimatch';
import { decodeText } from '../../util/decodeText';
import type { ManifestFile } from '../../yaml/parseManifests';

// In any case, since Windows does not tell WEB.YAML from web.yaml.
const MANIFEST_EXTENSION = /\.(ya?ml|json)$/i;

/** Follows links too, so a link that leads out of the workspace is refused. */
function locate(workspace: string, path: string): string {
  try {
    return resolveSafeChildPath(workspace, path);
  } catch (error) {
    throw new InputError(
      isError(error) && error.name === 'NotAllowedError'
        ? `${path} is outside the workspace`
        : `${path} cannot be read`,
    );
  }
}

/** Walks down from the workspace and enters no link, so no pattern can list anything outside it. */
async function findMatches(
  workspace: string,
  glob: Minimatch,
  folder = '',
): Promise<string[]> {
  const names: string[] = [];
  const entries = await readdir(join(workspace, folder), {
    withFileTypes: true,
  });
  for (const entry of entries) {
    const name = posix.join(folder, entry.name);
    if (entry.isDirectory()) {
      if (glob.match(name, true)) {
        names.push(...(await findMatches(workspace, glob, name)));
      }
    } else if (glob.match(name)) {
      names.push(name);
    }
  }
  return names.sort();
}

async function expand(workspace: string, path: string): Promise<string[]> {
  const location = locate(workspace, path);
  const name = relative(workspace, location).split(sep).join('/');
  const found = await stat(location).catch(() => undefined);
  if (found?.isFile()) {
    return [name];
  }
  const pattern = found ? posix.join(escape(name), '**/*') : name;
  const matches = await findMatches(
    workspace,
    new Minimatch(pattern, { nocomment: true, nonegate: true }),
  );
  const names = found
    ? matches.filter(match => MANIFEST_EXTENSION.test(match))
    : matches;
  if (names.length === 0) {
    throw new InputError(
      found
        ? `${path} holds no .yaml, .yml or .json file`
        : `${path} matches no file in the workspace`,
    );
  }
  return names;
}

async function read(workspace: string, name: string): Promise<ManifestFile> {
  const bytes = await readFile(locate(workspace, name)).catch(() => {
    throw new InputError(`${name} cannot be read`);
  });
  return { name, content: decodeText(name, bytes) };
}

/** The text of the files, folders and globs in `paths`: in their order, and each file once. */
export async function readWorkspaceFiles(
  workspace: string,
  paths: string[],
): Promise<ManifestFile[]> {
  const files = new Map<string, ManifestFile>();
  for (const path of paths) {
    for (const name of await expand(workspace, path)) {
      files.set(name, files.get(name) ?? (await read(workspace, name)));
    }
  }
  return [...files.values()];
}
