import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../common/files.ts';
import { kubeletSysctls } from '../../common/kubelet.ts';

/** These belong to the whole machine, so the stand-in stops where k3s would overwrite them. */
function checkSysctlsAreMasked(): void {
  for (const [name, wanted] of Object.entries(kubeletSysctls)) {
    if (readText(`/proc/sys/${name}`).trim() !== wanted) {
      throw new Error(
        `the kubelet would set /proc/sys/${name} to ${wanted} for the whole machine; mount a file with that value over it`,
      );
    }
  }
}

/** As PID 1 under cgroup v2, k3s moves aside, so that its cgroup can pass controllers to children. */
function vacateCgroup(): void {
  if (process.ppid !== 1 || !existsSync('/sys/fs/cgroup/cgroup.controllers'))
    return;
  const own = join(
    '/sys/fs/cgroup',
    /^0::(.*)$/m.exec(readText('/proc/self/cgroup'))?.[1] ?? '',
  );
  const words = (file: string): string[] =>
    readText(join(own, file)).split(/\s+/).filter(Boolean);
  mkdirSync(join(own, 'init'), { recursive: true });
  for (const pid of words('cgroup.procs'))
    writeFileSync(join(own, 'init/cgroup.procs'), pid);
  for (const controller of words('cgroup.controllers')) {
    writeFileSync(join(own, 'cgroup.subtree_control'), `+${controller}`);
  }
}

export function prepareKernel(): void {
  if (process.getuid?.() !== 0) throw new Error('an agent must run as root');
  checkSysctlsAreMasked();
  vacateCgroup();
  // This one belongs to the node's own network namespace.
  writeFileSync('/proc/sys/net/ipv4/ip_forward', '1');
}
