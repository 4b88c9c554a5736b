import { resetBackend, restartBackend } from './backend';
import { waitForDeletions } from './clusters';
import { hasChangedSecondHost, restoreSecondHost } from './secondHostState';

/** Leaves the stack as the run found it, and fails the run if a cluster does not go. */
export default async function globalTeardown(): Promise<void> {
  if (hasChangedSecondHost()) {
    await restoreSecondHost();
    await restartBackend();
  }
  await resetBackend();
  await waitForDeletions();
}
