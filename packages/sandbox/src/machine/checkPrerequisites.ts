import { findProgram } from '../common/files.ts';
import { findApt, findConda } from '../programs/installers.ts';
import { checkAddressesAreFree } from './network.ts';

/** Throws one line that says what to do, if this machine cannot run the sandbox. */
export async function checkPrerequisites(): Promise<void> {
  if (process.platform !== 'linux') {
    throw new Error(
      'Pass --context NAME to use your own cluster: the sandbox runs only on Linux.',
    );
  }
  if (process.getuid?.() !== 0) {
    throw new Error(
      'Run this as root, or pass --context NAME to use your own cluster: the sandbox runs containers.',
    );
  }
  findConda();
  findApt();
  // Without `ip`, the check waits until the start, when it has been installed.
  if (findProgram('ip')) await checkAddressesAreFree();
}
