import { hasChangedHosts, restartBackend } from './backend';
import { deleteCluster, startDeleting } from './clusters';
import { namesToRemove } from './names';
import { hasChangedSecondHost, restoreSecondHost } from './secondHostState';

// Removes the file's clusters while the next file starts. It runs before the file's own top-level afterAll.
afterAll(async () => {
  if (hasChangedSecondHost()) {
    // No waiting: that host may be stopped.
    await Promise.allSettled(namesToRemove().map(startDeleting));
    await restoreSecondHost();
    await restartBackend();
  } else if (hasChangedHosts()) {
    // Try both with that config and without.
    await Promise.allSettled(namesToRemove().map(deleteCluster));
    await restartBackend();
  }
  await Promise.all(namesToRemove().map(startDeleting));
});
