import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ImageArchive } from '../common/containerd.ts';
import { programPath, readText } from '../common/files.ts';
import { run } from '../common/run.ts';
import type { Programs } from '../programs/Programs.ts';
import { sourceDir } from '../sourceDir.ts';
import { type Entries, entriesIn, type Entry } from './ImageSpec.ts';

export const baseEntries: Entries = {
  '/tmp': { folderMode: 0o1777 },
  '/etc/passwd': { text: 'root:x:0:0:root:/:/bin/sh\n' },
  '/etc/group': { text: 'root:x:0:\n' },
  '/etc/nsswitch.conf': { text: 'hosts: files dns\n' },
};

export function systemPrograms(dir: string, names: string[]): Entries {
  return entriesIn(dir, names, name => ({ program: programPath(name) }));
}

/** One of the sandbox's own scripts, by its path in the sources. */
export function script(path: string): Entry {
  return { text: readText(join(sourceDir, path)), mode: 0o755 };
}

export async function busyBoxEntries(programs: Programs): Promise<Entries> {
  const program = programs.unpacked('busybox');
  const applets = (await run(program, ['--list'])).trim().split('\n');
  return {
    ...entriesIn('/bin', applets, () => ({ link: 'busybox' })),
    '/bin/busybox': { program },
  };
}

/** The machine's own iptables, whose mode is the one that suits its kernel. */
export function iptablesEntries(dir: string): Entries {
  const program = realpathSync(programPath('iptables'));
  const extensions = readdirSync('/usr/lib')
    .map(folder => join('/usr/lib', folder, 'xtables'))
    .filter(existsSync);
  const commands = ['iptables', 'ip6tables'].flatMap(name => [
    name,
    `${name}-save`,
    `${name}-restore`,
  ]);
  return {
    [`${dir}/${basename(program)}`]: { program },
    ...entriesIn(dir, commands, () => ({ link: basename(program) })),
    ...Object.fromEntries(extensions.map(folder => [folder, { copy: folder }])),
    // The only extension that kube-proxy uses and that needs a library of its own: libm.
    ...Object.fromEntries(
      extensions.map(folder => [
        `${folder}/libxt_statistic.so`,
        { program: `${folder}/libxt_statistic.so` },
      ]),
    ),
    '/etc/protocols': {
      text: 'ip 0 IP\nicmp 1 ICMP\ntcp 6 TCP\nudp 17 UDP\nsctp 132 SCTP\n',
    },
  };
}

export function runtimeEntries(dir: string, programs: Programs): Entries {
  return entriesIn(
    dir,
    ['containerd', 'containerd-shim-runc-v2', 'ctr', 'runc'],
    name => ({
      program: programs.unpacked(name),
    }),
  );
}

export function cniEntries(
  dir: string,
  names: string[],
  programs: Programs,
): Entries {
  return entriesIn(dir, names, name => ({
    program: join(programs.cniDir, name),
  }));
}

/** Where a worker's image carries the images that its pods need. */
export const carriedImagesDir = '/usr/share/edge-cluster/images';

export function archiveEntries(dir: string, archives: ImageArchive[]): Entries {
  return Object.fromEntries(
    archives.map(({ path }) => [`${dir}/${basename(path)}`, { copy: path }]),
  );
}
