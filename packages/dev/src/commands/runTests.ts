import { checkInstall } from '../checks/checkInstall.ts';
import { localChecks } from '../checks/localChecks.ts';
import { runStackTests } from '../checks/runJest.ts';
import { formatTally, oneCheck, sum, type Tally } from '../checks/Tally.ts';
import type { StackState } from '../stack/StackState.ts';
import { withStack } from '../stack/withStack.ts';
import { interrupted } from '../system/interrupts.ts';
import { messageOf, print } from '../system/output.ts';
import type { TestCommand } from './parseCommand.ts';

/** Runs the chosen parts, all of them even if one fails, and gives the exit code. */
export async function runTests(
  { localParts, stackParts, target, full, jestArgs }: TestCommand,
  state: StackState,
): Promise<number> {
  const tallies: Tally[] = [];
  const summary: string[] = [];
  const fail = (error: unknown): Tally => {
    interrupted.throwIfAborted();
    print(messageOf(error));
    return oneCheck(false);
  };
  const runPart = async (
    name: string,
    check: () => Promise<Tally>,
  ): Promise<void> => {
    print(`\n== ${name}`);
    const startedAt = Date.now();
    const tally = await check().catch(fail);
    interrupted.throwIfAborted();
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    tallies.push(tally);
    summary.push(`${name.padEnd(10)} ${formatTally(tally)} (${seconds} s)`);
  };

  for (const part of localParts) {
    await runPart(part, () => localChecks[part](jestArgs));
  }
  if (stackParts.length > 0) {
    print('\n== stack');
    await withStack(state, target, async (stack, stackEnv) => {
      const env = { ...stackEnv, EDGE_CLUSTER_FULL: full ? '1' : '' };
      for (const part of stackParts) {
        await runPart(part, () =>
          part === 'install'
            ? checkInstall(stack, jestArgs, env)
            : runStackTests(part, jestArgs, env),
        );
      }
    }).catch(error => {
      tallies.push(fail(error));
      summary.push('stack      did not start or stop: see above');
    });
  }

  const total = sum(tallies);
  print(`\n${summary.join('\n')}\n\n${formatTally(total)}`);
  return total.failed === 0 ? 0 : 1;
}
