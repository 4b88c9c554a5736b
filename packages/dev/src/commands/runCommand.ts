import { packPackages } from '../packages/packPackages.ts';
import type { StackState } from '../stack/StackState.ts';
import { stopStack } from '../stack/stopStack.ts';
import { print } from '../system/output.ts';
import { tryHost } from '../trial/tryHost.ts';
import { changeSecondHost } from './changeSecondHost.ts';
import type { Command } from './parseCommand.ts';
import { restartBackend } from './restartBackend.ts';
import { runTests } from './runTests.ts';
import { start } from './start.ts';
import { useDevice } from './useDevice.ts';

/** Gives the exit code. */
export async function runCommand(
  command: Command,
  state: StackState,
): Promise<number> {
  switch (command.name) {
    case 'test':
      return runTests(command, state);
    case 'try':
      return tryHost(state, command.target);
    case 'device':
      return useDevice(state, command);
    case 'start':
      await start(state, command);
      return 0;
    case 'restart-backend':
      await restartBackend(state, command);
      return 0;
    case 'second-host':
      await changeSecondHost(state, command);
      return 0;
    case 'pack':
      await packPackages(command.dir);
      print(`The tarballs and the templates are in ${command.dir}`);
      return 0;
    default:
      await stopStack(state.throwaway);
      await stopStack(state);
      print('Stopped.');
      return 0;
  }
}
