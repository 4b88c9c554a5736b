import { build } from 'esbuild';
import { realpathSync } from 'node:fs';
import type { ImageArchive } from '../common/containerd.ts';
import { standInDir, standInImagesDir } from '../k3s/imageLayout.ts';
import type { Programs } from '../programs/Programs.ts';
import { sourceDir } from '../sourceDir.ts';
import { defaultPath, entriesIn, type ImageSpec } from './ImageSpec.ts';
import { standInImage } from './names.ts';
import {
  archiveEntries,
  baseEntries,
  cniEntries,
  iptablesEntries,
  runtimeEntries,
  script,
} from './parts.ts';

/** Only tools that rancher/k3s has too. */
const shellTools =
  `sh ash [ awk base64 basename cat chgrp chmod chown cmp cp cut date dd df dirname du echo env expr false
  find grep gzip head hostname id ip kill ln ls mkdir mkfifo mknod mktemp mv nice nproc nsenter nslookup printf ps pwd
  readlink realpath rm rmdir sed seq sha256sum sleep sort stat sync tail tar tee test telnet touch tr true umount uname
  uniq wc wget xargs`.split(/\s+/);

const upstreamPrograms = [
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'kubelet',
  'kube-proxy',
];

async function bundleStandIn(): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: sourceDir,
    entryPoints: ['k3s/main.ts'],
    bundle: true,
    platform: 'node',
    // With no comments, only a change to the code makes a new image.
    minifyWhitespace: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** Like rancher/k3s, with the stand-in as its `/bin/k3s`. */
export async function standInSpec(
  programs: Programs,
  version: string,
  carried: ImageArchive[],
): Promise<ImageSpec> {
  const volumes = [
    '/var/lib/rancher/k3s',
    '/var/lib/kubelet',
    '/var/lib/cni',
    '/var/log',
  ];
  return {
    name: standInImage(version),
    entries: {
      ...baseEntries,
      '/bin/busybox': { program: programs.unpacked('busybox') },
      ...entriesIn('/bin', shellTools, () => ({ link: 'busybox' })),
      '/bin/aux/mount': { link: '../busybox' },
      ...iptablesEntries('/bin/aux'),
      ...runtimeEntries('/bin', programs),
      ...cniEntries(
        '/bin',
        ['bridge', 'host-local', 'loopback', 'portmap', 'ptp'],
        programs,
      ),
      '/bin/k3s': script('k3s/k3s.sh'),
      '/etc/os-release': { text: 'PRETTY_NAME="k3s stand-in"\n' },
      [`${standInDir}/main.cjs`]: { text: await bundleStandIn() },
      [`${standInDir}/bin/node`]: { program: realpathSync(process.execPath) },
      ...entriesIn(`${standInDir}/bin`, upstreamPrograms, name => ({
        program: programs.kubernetes(name, version),
      })),
      ...archiveEntries(standInImagesDir, carried),
    },
    config: {
      Entrypoint: ['/bin/k3s'],
      Cmd: ['agent'],
      Env: [`PATH=/var/lib/rancher/k3s/data/cni:${defaultPath}:/bin/aux`],
      Volumes: Object.fromEntries(volumes.map(path => [path, {}])),
    },
  };
}
