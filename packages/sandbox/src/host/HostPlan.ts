import type { ImageArchive } from '../common/containerd.ts';
import type { HostName } from './addresses.ts';

/** What the process that starts the sandbox tells the host's process. */
export interface HostPlan {
  name: HostName;
  cacheDir: string;
  archives: ImageArchive[];
}
