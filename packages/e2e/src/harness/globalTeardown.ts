import { resetBackend } from './backend';
import { waitForDeletions } from './clusters';

/** Leaves the stack as the run found it, and fails the run if a cluster does not go. */
export default async function globalTeardown(): Promise<void> {
  await resetBackend();
  await waitForDeletions();
}
