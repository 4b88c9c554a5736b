import { RESTORE_STACK, runE2eFiles } from '../checks/runJest.ts';
import { sum, tallyJest, type Tally } from '../checks/Tally.ts';
import { withPostgres } from '../checks/withPostgres.ts';
import { HostAccount } from '../stack/HostAccount.ts';
import type { StackState } from '../stack/StackState.ts';
import { print, progress, writeNow } from '../system/output.ts';
import { installChromium } from '../toolchain/installChromium.ts';
import { startFreshBackend, type Surroundings } from './freshBackend.ts';
import { VARIANTS, type Variant } from './variants.ts';

type RunTests = (files: string[]) => Promise<Tally>;

async function testVariant(
  variant: Variant,
  surroundings: Surroundings,
  runTests: RunTests,
): Promise<Tally> {
  const { backend } = surroundings.stack.freshApp;
  progress(`Starting the fresh app on ${variant.title}`);
  try {
    await startFreshBackend(variant, surroundings);
    const tally = await runTests(variant.tests);
    if (tally.failed > 0) {
      print(backend.describeLog());
    }
    await surroundings.account.deleteClusters();
    return tally;
  } finally {
    await backend.stop(0);
  }
}

/** Runs each variant of a built app on PostgreSQL and the stack's host, and its tests against it. */
export async function testFreshApp(
  appDir: string,
  stack: StackState,
  jestArgs: string[],
  env: NodeJS.ProcessEnv,
): Promise<Tally> {
  const { target, hosts } = stack.record() ?? {};
  if (!target || !hosts) {
    throw new Error('Run ./dev start: the stack has stopped.');
  }
  const runTests: RunTests = async files => {
    const options = {
      args: [...jestArgs, '--passWithNoTests', RESTORE_STACK],
      env: {
        ...env,
        CHROMIUM_PATH: await installChromium(),
        EDGE_CLUSTER_DEV_DIR: stack.freshApp.dir,
        EDGE_CLUSTER_FRESH_APP: appDir,
      },
    };
    const paths = files.map(file => `install/${file}`);
    const run = await runE2eFiles(paths, options, writeNow);
    return tallyJest(run.report, run);
  };
  const host = hosts.default;
  const account = new HostAccount('edge-cluster-install', host, stack.freshApp);
  await account.create();
  const tallies: Tally[] = [];
  await withPostgres(async database => {
    const surroundings = { appDir, stack, host, target, account, database };
    for (const variant of VARIANTS) {
      tallies.push(await testVariant(variant, surroundings, runTests));
    }
  });
  // Not after an error: a cluster that is left would keep the namespace from going.
  await account.remove();
  return sum(tallies);
}
