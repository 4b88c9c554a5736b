import { hasExtraConfig, restartBackend } from './backend';
import { deleteCluster } from './clusters';
import { namesToRemove } from './names';

// Leaves the stack as the test file found it. It runs before the file's own top-level afterAll.
afterAll(async () => {
  if (hasExtraConfig()) {
    // That config may add a cluster's host, or cut it off. So try both with it and without.
    await Promise.allSettled(namesToRemove().map(deleteCluster));
    await restartBackend();
  }
  await Promise.all(namesToRemove().map(deleteCluster));
});
