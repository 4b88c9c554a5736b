import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findDuplicates } from '../checks/findLockfileProblems.ts';
import { packPackages } from '../packages/packPackages.ts';
import { readJson } from '../system/files.ts';
import { progress } from '../system/output.ts';
import { inRepo } from '../system/paths.ts';
import { runQuietly } from '../system/run.ts';
import { yarnEnv } from '../toolchain/installDependencies.ts';
import { addLegacyVariant } from './addLegacyVariant.ts';
import { createApp } from './createApp.ts';
import { editJson, editYaml } from './editText.ts';
import { followManual } from './followManual.ts';
import { VARIANTS } from './variants.ts';

/** After this, caret ranges mix in parts of the next release. CONTRIBUTING.md names it too. */
const BACKSTAGE_RELEASE_DATE = '2026-12-31';

interface Manifest {
  resolutions?: Record<string, string>;
}

/** Keeps the app on the checkout's Backstage release. */
function pinRelease(appDir: string): void {
  copyFileSync(inRepo('yarn.lock'), join(appDir, 'yarn.lock'));
  const ageMs = Date.now() - Date.parse(BACKSTAGE_RELEASE_DATE);
  editYaml<object>(join(appDir, '.yarnrc.yml'), settings => ({
    ...settings,
    npmMinimalAgeGate: Math.floor(ageMs / 60_000),
    npmPreapprovedPackages: ['@yarnpkg/*'],
  }));
  const { resolutions } = readJson<Manifest>(inRepo('package.json')) ?? {};
  editJson<Manifest>(join(appDir, 'package.json'), manifest => ({
    ...manifest,
    resolutions: {
      ...manifest.resolutions,
      ...resolutions,
      // The legacy app needs this package, and the newest that can be had is from an earlier release.
      '@backstage/app-defaults/@backstage/frontend-plugin-api': '^1.0.0',
    },
  }));
}

function assertOneCopy(appDir: string): void {
  const names = findDuplicates(readFileSync(join(appDir, 'yarn.lock'), 'utf8'));
  if (names.length > 0) {
    throw new Error(`The fresh app has two copies of ${names.join(', ')}.`);
  }
}

async function freshAppEnv(): Promise<NodeJS.ProcessEnv> {
  return {
    ...(await yarnEnv()),
    // Under CI yarn would not change the lockfile, and the bundler fails on a dependency's warning.
    CI: '',
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    // On PostgreSQL no native module is needed, and their installers download from GitHub.
    YARN_ENABLE_SCRIPTS: 'false',
    YARN_ENABLE_TELEMETRY: 'false',
  };
}

/** Makes a Backstage as an adopter has one, installs the packed packages in it, and builds it. */
export async function buildFreshApp(appDir: string): Promise<void> {
  await createApp('default-app', appDir);
  await addLegacyVariant(appDir);
  pinRelease(appDir);
  await packPackages(join(appDir, 'edge-cluster'));

  const env = await freshAppEnv();
  const yarn = (...args: string[]): Promise<string> =>
    runQuietly('yarn', args, { cwd: appDir, env });
  progress(`Installing them in a fresh app in ${appDir}`);
  // The newest create-app that can be had writes the ranges of an earlier release.
  await yarn(
    'up',
    '@backstage/*',
    'typescript@~5.9.0',
    '--mode=update-lockfile',
  );
  await followManual(appDir, env);
  assertOneCopy(appDir);
  progress('Checking its types');
  await yarn('tsc');
  for (const { frontend, config } of VARIANTS) {
    progress(`Building packages/${frontend}`);
    await yarn(
      'workspace',
      frontend,
      'build',
      '--config',
      join(appDir, config),
    );
  }
}
