import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDevEnv, stateDir } from '@edge-cluster/dev';
import { dev } from './dev';
import { runPath } from './tempFiles';

// Holds the action that undoes a test's changes. A file, since it must outlast a test file's modules.
const UNDO = 'second-host-undo';

function undoAction(): string {
  if (readDevEnv().hosts.second) {
    return 'start';
  }
  // A developer's own stack may have clusters there.
  const hasState = existsSync(join(stateDir(), 'sandbox-second'));
  return hasState ? 'remove' : 'remove --wipe';
}

export function hasChangedSecondHost(): boolean {
  return existsSync(runPath(UNDO));
}

/** Runs `./dev second-host`, after noting how to undo it. */
export async function changeSecondHost(...args: string[]): Promise<void> {
  if (!hasChangedSecondHost()) {
    writeFileSync(runPath(UNDO), undoAction());
  }
  await dev('second-host', ...args);
}

/** Puts the second host back as it was found. The backend then needs a restart. */
export async function restoreSecondHost(): Promise<void> {
  await dev('second-host', ...readFileSync(runPath(UNDO), 'utf8').split(' '));
  rmSync(runPath(UNDO));
}
