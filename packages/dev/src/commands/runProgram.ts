import type { DevEnv } from '../stack/devEnv.ts';
import type { StackState } from '../stack/StackState.ts';
import { findOnPath, prependToPath, readJson } from '../system/files.ts';
import { runVisibly } from '../system/run.ts';
import { installKubectl, installYarn } from '../toolchain/cachedTools.ts';
import {
  installDependencies,
  yarnEnv,
} from '../toolchain/installDependencies.ts';

// These may change the lockfile, so an immutable install before them could refuse.
const YARN_INSTALLS = ['install', 'add', 'remove', 'up', 'dedupe'];

/** Runs any other program with the pinned tools on PATH, and the running stack's host as the default cluster. */
export async function runProgram(
  [program, ...args]: string[],
  state: StackState,
): Promise<number> {
  const isYarn = program === 'yarn';
  if (
    isYarn &&
    (!args.length || args.some(arg => YARN_INSTALLS.includes(arg)))
  ) {
    await installYarn();
  } else if (program !== 'kubectl') {
    await installDependencies();
  }

  const stack = readJson<DevEnv>(state.envPath);
  if (stack) {
    prependToPath(stack.binDir);
  } else if (program === 'kubectl') {
    prependToPath(await installKubectl());
  }
  if (!program.includes('/') && !findOnPath(program)) {
    throw new Error(
      `There is no command or program ${program}. See ./dev help.`,
    );
  }
  return runVisibly(program, args, {
    cwd: process.cwd(),
    env: {
      ...(isYarn && (await yarnEnv())),
      KUBECONFIG: process.env.KUBECONFIG ?? stack?.hosts.default,
    },
  });
}
