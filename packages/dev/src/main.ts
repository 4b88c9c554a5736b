// This file and its static imports run before the dependencies are installed, so they use only Node's own modules.
import { existsSync } from 'node:fs';
import { parseCommand, type Command } from './commands/parseCommand.ts';
import { runProgram } from './commands/runProgram.ts';
import { usage } from './commands/usage.ts';
import { checkMachine } from './stack/checkMachine.ts';
import { StackState } from './stack/StackState.ts';
import { catchInterrupts, interrupted } from './system/interrupts.ts';
import { messageOf, print, progress } from './system/output.ts';
import { inRepo, stateDir } from './system/paths.ts';
import { installDependencies } from './toolchain/installDependencies.ts';

const INTERRUPTED_EXIT_CODE = 130;

async function prepare(command: Command, state: StackState): Promise<void> {
  if (command.needsStack && !state.isRunning()) {
    await checkMachine(command.target, state);
  }
  // Starting, using or stopping what already runs must not change the modules under it.
  const leavesModulesAlone =
    ['stop', 'device', 'second-host'].includes(command.name) ||
    (['start', 'try'].includes(command.name) && state.isRunning());
  if (!leavesModulesAlone || !existsSync(inRepo('node_modules'))) {
    await installDependencies();
    const { bundleSyncer } = await import('./packages/bundleSyncer.ts');
    await bundleSyncer();
  }
}

async function main(args: string[]): Promise<number> {
  if (args.length === 0 || ['help', '--help', '-h'].includes(args[0])) {
    print(usage);
    return 0;
  }
  catchInterrupts();
  const state = new StackState(stateDir());
  const command = parseCommand(args, process.env);
  if (!command) {
    return runProgram(args, state);
  }
  await prepare(command, state);
  const { runCommand } = await import('./commands/runCommand.ts');
  return runCommand(command, state);
}

function reportFailure(error: unknown): number {
  progress(interrupted.aborted ? 'Interrupted' : messageOf(error));
  return interrupted.aborted ? INTERRUPTED_EXIT_CODE : 1;
}

main(process.argv.slice(2))
  .catch(reportFailure)
  .then(exitCode => {
    process.exitCode = exitCode;
  });
