import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Check, Part } from '../checks/Part.ts';
import { listE2eFiles, RESTORE_STACK, runE2eFiles } from '../checks/runJest.ts';
import type { StackPart } from '../commands/parseCommand.ts';
import { waitForDeletions } from '../stack/readiness.ts';
import { TEST_BACKENDS, type StackState } from '../stack/StackState.ts';
import { TestBackends } from '../stack/TestBackends.ts';
import { progress } from '../system/output.ts';
import { installChromium } from '../toolchain/installChromium.ts';
import type { CpuGate } from './CpuGate.ts';
import { longestFirst } from './longestFirst.ts';
import { ONE_BY_ONE, runQueue, type Job, type Resource } from './runQueue.ts';

const PATTERNS: Partial<Record<StackPart, string[]>> = {
  e2e: ['**/*.test.ts', '!{browser,install,integration}/**'],
  browser: ['browser/*.test.ts'],
};

const BROWSERS: Resource = { capacity: 2 };
const BACKENDS: Resource = { capacity: TEST_BACKENDS };

/** The stack under test, and what jest needs to run on it. */
export interface StackRun {
  stack: StackState;
  args: string[];
  env: NodeJS.ProcessEnv;
}

interface TestFile {
  path: string;
  part: Part;
  env: NodeJS.ProcessEnv;
}

async function listFiles(
  parts: Map<StackPart, Part>,
  run: StackRun,
): Promise<TestFile[]> {
  const files: TestFile[] = [];
  for (const [name, part] of parts) {
    const patterns = PATTERNS[name];
    const paths = patterns ? await listE2eFiles(patterns, run) : [];
    const env =
      name === 'browser' ? { CHROMIUM_PATH: await installChromium() } : {};
    files.push(...paths.map(path => ({ path, part, env })));
  }
  return files.sort((a, b) => longestFirst(a.path, b.path));
}

/** Runs the files of `e2e` and `browser`: first those that need the host to themselves, then the rest side by side. */
export async function runStackParts(
  parts: Map<StackPart, Part>,
  run: StackRun,
  gate: CpuGate,
): Promise<void> {
  const { stack } = run;
  const context = run.env.EDGE_CLUSTER_CONTEXT;
  if (!run.env.EDGE_CLUSTER_FULL) {
    progress('Without --full, the *.full.* files are left out.');
  }
  if (context) {
    progress(
      `The host is context ${context}, so the *.sandbox.test.ts files are left out.`,
    );
  }
  const files = await listFiles(parts, run);
  const backends = new TestBackends(stack);
  // A backend outlives the test file that wrote its config.
  const tempRoot = mkdtempSync(join(tmpdir(), 'edge-cluster-e2e-'));

  const checkOn = (
    { dir }: StackState,
    file: TestFile,
    moreArgs: string[] = [],
  ): Check => {
    const tempDir = join(tempRoot, basename(dir));
    mkdirSync(tempDir, { recursive: true });
    const env = {
      ...run.env,
      ...file.env,
      EDGE_CLUSTER_DEV_DIR: dir,
      EDGE_CLUSTER_E2E_TEMP: tempDir,
    };
    const args = [...run.args, ...moreArgs];
    return write => runE2eFiles([file.path], { args, env }, write);
  };
  const jobOf = (file: TestFile, check: Check, uses?: Resource): Job => ({
    uses,
    run: () => file.part.run(check, file.path),
  });
  const needsBackend = ({ path }: TestFile): boolean =>
    path.includes('.ownBackend.');
  // A further backend needs an account, which tests do not make on the user's own cluster.
  const isAlone = (file: TestFile): boolean =>
    file.path.includes('.alone.') || (!!context && needsBackend(file));

  const alone = files.filter(isAlone).map((file, index, all) => {
    const isLast = index === all.length - 1;
    return jobOf(file, checkOn(stack, file, isLast ? [RESTORE_STACK] : []));
  });
  const others = files
    .filter(file => !isAlone(file))
    .map(file =>
      needsBackend(file)
        ? jobOf(
            file,
            write => backends.lend(own => checkOn(own, file)(write)),
            BACKENDS,
          )
        : jobOf(
            file,
            checkOn(stack, file),
            file.env.CHROMIUM_PATH ? BROWSERS : undefined,
          ),
    );
  // These files mostly wait for pods, but in bursts each can use a whole core.
  const max = Math.min(2 * availableParallelism() + 1, 8);
  try {
    await runQueue(alone, ONE_BY_ONE, gate);
    await runQueue(others, { min: 2, max, idleCores: 0.2 }, gate);
    await Promise.all([waitForDeletions(stack), backends.remove()]);
  } finally {
    await backends.stop();
    rmSync(tempRoot, { recursive: true, force: true });
  }
}
