import type { ImageArchive } from '../common/containerd.ts';

/** What the process that starts the sandbox tells the host's process. */
export interface HostPlan {
  cacheDir: string;
  archives: ImageArchive[];
}
