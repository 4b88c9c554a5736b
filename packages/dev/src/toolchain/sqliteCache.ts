import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { findOnPath } from '../system/files.ts';
import { inCache, inRepo } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';

// better-sqlite3 takes minutes to compile. Its installer first looks for a local archive of this name.
function archivePath(): string {
  const version = /^"better-sqlite3@.*\n\s+version: (\S+)/m.exec(
    readFileSync(inRepo('yarn.lock'), 'utf8'),
  )?.[1];
  const { versions, platform, arch } = process;
  return inCache(
    'prebuilds',
    `better-sqlite3-v${version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`,
  );
}

/** Without a cached build or a compiler, the installer downloads its makers' build. */
export function willCompileSqlite(): boolean {
  return (
    !existsSync(archivePath()) &&
    process.platform === 'linux' &&
    ['g++', 'make', 'python3'].every(findOnPath)
  );
}

export function sqliteBuildEnv(): NodeJS.ProcessEnv {
  return {
    npm_config_better_sqlite3_local_prebuilds: dirname(archivePath()),
    npm_config_build_from_source: String(willCompileSqlite()),
    npm_config_nodedir: dirname(dirname(process.execPath)),
  };
}

export async function cacheSqliteBuild(): Promise<void> {
  const archive = archivePath();
  if (!existsSync(archive)) {
    const partial = `${archive}.${process.pid}`;
    mkdirSync(dirname(archive), { recursive: true });
    await runQuietly(
      'tar',
      ['-czf', partial, 'build/Release/better_sqlite3.node'],
      {
        cwd: inRepo('node_modules', 'better-sqlite3'),
      },
    );
    renameSync(partial, archive);
  }
}
