import { checkInstall } from '../checks/checkInstall.ts';
import { formatFailures, formatFileTimes } from '../checks/fileResults.ts';
import { Part } from '../checks/Part.ts';
import { RESTORE_STACK, runE2eFiles } from '../checks/runJest.ts';
import { formatTally, oneCheck, sum } from '../checks/Tally.ts';
import { CpuGate } from '../schedule/CpuGate.ts';
import { localJobs, runLocalJobs } from '../schedule/localJobs.ts';
import { runStackParts, type StackRun } from '../schedule/runStackParts.ts';
import { scheduleAsBatch } from '../schedule/scheduleAsBatch.ts';
import type { StackState } from '../stack/StackState.ts';
import { withStack } from '../stack/withStack.ts';
import { interrupted } from '../system/interrupts.ts';
import { messageOf, print } from '../system/output.ts';
import { repoRoot } from '../system/paths.ts';
import { installChromium } from '../toolchain/installChromium.ts';
import type { StackPart, TestCommand } from './parseCommand.ts';

/** These parts have the machine to themselves. */
async function runLastParts(
  parts: Map<StackPart, Part>,
  { stack, args, env }: StackRun,
): Promise<void> {
  await parts.get('install')?.run(() => checkInstall(stack, args, env));
  await parts.get('bench')?.run(async write => {
    const options = {
      args: [...args, RESTORE_STACK],
      env: { ...env, CHROMIUM_PATH: await installChromium() },
    };
    return runE2eFiles(['bench/*.bench.ts'], options, write);
  });
}

function printSummary(parts: Part[], hasStackFailed: boolean): number {
  const files = parts.flatMap(part => part.files());
  const times = formatFileTimes(files, repoRoot());
  const total = sum([
    ...parts.map(part => part.tally()),
    ...(hasStackFailed ? [oneCheck(false)] : []),
  ]);
  const paragraphs = [
    times.length > 0 ? ['Slowest files:', ...times] : [],
    ...files.map(file => formatFailures(file, repoRoot())),
    parts.flatMap(part => part.failures.map(title => `Failed: ${title}`)),
    [
      ...parts.map(part => part.summary()),
      ...(hasStackFailed
        ? ['stack      did not start or stop: see above']
        : []),
    ],
    [formatTally(total)],
  ];
  paragraphs
    .filter(lines => lines.length > 0)
    .forEach(lines => print(`\n${lines.join('\n')}`));
  return total.failed === 0 ? 0 : 1;
}

/** Runs the chosen parts side by side, all of them even if one fails, and gives the exit code. */
export async function runTests(
  command: TestCommand,
  state: StackState,
): Promise<number> {
  const { localParts, stackParts, target, full, jestArgs: args } = command;
  const isOnlyPart = localParts.length + stackParts.length === 1;
  const partsOf = <Name extends string>(names: Name[]): Map<Name, Part> =>
    new Map(
      names.map(name => {
        const isLive =
          ['install', 'bench'].includes(name) ||
          (isOnlyPart && name === 'unit');
        return [name, new Part(name, isLive)];
      }),
    );
  const [local, onStack] = [partsOf(localParts), partsOf(stackParts)];
  const gate = new CpuGate();
  let hasStackFailed = false;

  if (!onStack.has('bench')) {
    await scheduleAsBatch();
  }
  const jobs = await localJobs(local, command);
  const localRun = Promise.allSettled([runLocalJobs(jobs, command, gate)]);
  if (onStack.size > 0) {
    print('\n== stack');
    await withStack(state, target, async (stack, stackEnv) => {
      const env = { ...stackEnv, EDGE_CLUSTER_FULL: full ? '1' : '' };
      await runStackParts(onStack, { stack, args, env }, gate);
      if (onStack.has('install') || onStack.has('bench')) {
        await localRun;
        await runLastParts(onStack, { stack, args, env });
      }
    }).catch(error => {
      hasStackFailed = true;
      if (!interrupted.aborted) {
        print(messageOf(error));
      }
    });
  }
  await localRun;
  interrupted.throwIfAborted();
  return printSummary([...local.values(), ...onStack.values()], hasStackFailed);
}
