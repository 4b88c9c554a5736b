import {
  existsSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../common/files.ts';
import { waitFor } from '../common/waitFor.ts';

const root = '/sys/fs/cgroup';

/** In v1 and v2. By default a busy machine would give all of the sandbox's pods together as much as one program. */
const doubleCpuShare = { 'cpu.shares': '2048', 'cpu.weight': '200' };

/** The sandbox's folder in each v1 hierarchy, below the cgroup that `/proc/self/cgroup` names. */
export function v1Folders(membership: string, name: string): string[] {
  return membership
    .trim()
    .split('\n')
    .map(line => line.split(':'))
    .filter(([, controllers]) => controllers !== '')
    .map(([, controllers, ...path]) =>
      join(root, controllers.replace('name=', ''), path.join(':'), name),
    );
}

export function isV2(): boolean {
  return existsSync(join(root, 'cgroup.controllers'));
}

export function planCgroups(name: string): string[] {
  // In v2 only the top cgroup may both hold processes and pass controllers to a child.
  if (isV2()) return [join(root, name)];
  return (
    v1Folders(readText('/proc/self/cgroup'), name)
      // In a container, a hierarchy's mount shows only the container's own part.
      .map(folder =>
        existsSync(dirname(folder))
          ? folder
          : join(root, folder.split('/')[4], name),
      )
      .filter(folder => existsSync(dirname(folder)))
  );
}

export function createCgroups(folders: string[]): void {
  if (isV2())
    writeFileSync(
      join(root, 'cgroup.subtree_control'),
      '+cpu +cpuset +memory +pids',
    );
  for (const folder of folders) {
    mkdirSync(folder, { recursive: true });
    for (const [file, value] of Object.entries(doubleCpuShare)) {
      if (existsSync(join(folder, file)))
        writeFileSync(join(folder, file), value);
    }
    if (isV2() || !existsSync(join(folder, 'cpuset.cpus'))) continue;
    // A new v1 cpuset is empty, and takes no process until it is filled.
    for (const file of ['cpuset.cpus', 'cpuset.mems']) {
      writeFileSync(join(folder, file), readText(join(dirname(folder), file)));
    }
  }
}

function removeTree(folder: string): void {
  if (!existsSync(folder)) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeTree(join(folder, entry.name));
  }
  rmdirSync(folder);
}

/** A cgroup cannot go while it has a process, so this also waits for every process to end. */
export function removeCgroups(folders: string[]): Promise<void> {
  return waitFor(
    "the sandbox's processes to end",
    () => {
      folders.forEach(removeTree);
      return true;
    },
    60_000,
  );
}
