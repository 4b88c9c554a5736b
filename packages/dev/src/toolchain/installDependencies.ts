import { writeFileSync } from 'node:fs';
import { hashFiles, prependToPath, readIfPresent } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { inCache, inRepo, repoRoot } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';
import { installYarn } from './cachedTools.ts';
import {
  cacheSqliteBuild,
  sqliteBuildEnv,
  willCompileSqlite,
} from './sqliteCache.ts';

const INPUTS = [
  '.yarnrc.yml',
  'yarn.lock',
  'package.json',
  '{packages,plugins}/*/package.json',
];

/** What yarn needs in order to install. It does not read npm's choice of registry by itself. */
export async function yarnEnv(): Promise<NodeJS.ProcessEnv> {
  const registry =
    process.env.YARN_NPM_REGISTRY_SERVER ??
    (await runQuietly('npm', ['config', 'get', 'registry'], {
      cwd: inCache(),
    }));
  return {
    ...sqliteBuildEnv(),
    SCARF_ANALYTICS: 'false',
    YARN_NPM_REGISTRY_SERVER: registry.trim(),
  };
}

/** Makes node_modules match the lockfile, and puts its programs and yarn on PATH. */
export async function installDependencies(): Promise<void> {
  await installYarn();
  prependToPath(inRepo('node_modules', '.bin'));
  const stamp = inRepo('node_modules', '.edge-cluster-inputs');
  const inputs = `${process.version} ${hashFiles(repoRoot(), INPUTS)}`;
  if (readIfPresent(stamp) === inputs) {
    return;
  }
  progress(
    willCompileSqlite()
      ? 'Installing dependencies. The first time takes about five minutes, and compiles SQLite.'
      : 'Installing dependencies',
  );
  await runQuietly('yarn', ['install', '--immutable'], {
    env: await yarnEnv(),
    onOutput: showYarnSteps,
  });
  await cacheSqliteBuild();
  writeFileSync(stamp, inputs);
}

function showYarnSteps(text: string): void {
  for (const [step] of text.matchAll(/\w+ step$/gm)) {
    progress(`  ${step}`);
  }
}
