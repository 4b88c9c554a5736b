import type { Target } from './StackState.ts';

/** The sandbox mounts its own folders over these, and runs its host from the checkout. */
const HIDDEN_IN_SANDBOX = ['/run/', '/var/log/'];

/** Throws if the checkout is in one of the few places from which the stack cannot run. */
export function checkFolder(root: string, { context }: Target): void {
  if (root.includes(':')) {
    throw new Error(
      `Move the checkout to a path without a colon: PATH cannot hold ${root}.`,
    );
  }
  const hidden = HIDDEN_IN_SANDBOX.find(dir => root.startsWith(dir));
  if (hidden && !context) {
    throw new Error(
      `Move the checkout out of ${hidden}, or pass --context NAME: the sandbox cannot see that folder.`,
    );
  }
}
