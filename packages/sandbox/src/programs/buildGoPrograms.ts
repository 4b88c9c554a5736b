import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../common/run.ts';
import type { Log } from '../types.ts';
import { installFromConda, installTimeoutMs } from './installOnce.ts';
import {
  goModuleOf,
  goPackages,
  type GoProgram,
  type Programs,
} from './Programs.ts';
import { goVersion } from './versions.ts';

/** Builds those of the programs that the cache lacks. */
export async function buildGoPrograms(
  programs: Programs,
  names: GoProgram[],
  log: Log,
): Promise<void> {
  const compilerDir = join(programs.goDir, goVersion);
  for (const name of names.filter(each => !existsSync(programs.built(each)))) {
    await installFromConda(
      { dir: compilerDir, packages: [`go-nocgo=${goVersion}`] },
      log,
    );
    log(`Building ${name} from its Go module. This is done once.`);
    const partial = `${programs.built(name)}.partial`;
    await run(
      join(compilerDir, 'bin/go'),
      ['build', '-trimpath', '-ldflags=-s -w', '-o', partial, goPackages[name]],
      {
        cwd: goModuleOf(name),
        timeoutMs: installTimeoutMs,
        env: {
          // The images have no C library for these programs.
          CGO_ENABLED: '0',
          GOFLAGS: '-buildvcs=false -modcacherw',
          GOTOOLCHAIN: 'local',
          GOROOT: join(compilerDir, 'go'),
          GOMODCACHE: join(programs.goDir, 'modules'),
          GOCACHE: join(programs.goDir, 'builds'),
        },
      },
    );
    await rename(partial, programs.built(name));
  }
}
