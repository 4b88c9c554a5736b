// Each image is laid out like the public one that it replaces, so that a manifest that works here works there.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { ImageArchive } from '../common/containerd.ts';
import { programPath } from '../common/files.ts';
import type { Programs } from '../programs/Programs.ts';
import { entriesIn, type ImageSpec } from './ImageSpec.ts';
import {
  coreDnsImage,
  etcdImage,
  firstEtcdImage,
  helmImage,
  kubernetesImages,
  kustomizeImage,
  localPathImage,
  nodeJsImage,
  pauseImage,
  traefikImage,
  tunnelAgentImage,
  tunnelServerImage,
  workloadImage,
} from './names.ts';
import {
  archiveEntries,
  baseEntries,
  busyBoxEntries,
  carriedImagesDir,
  cniEntries,
  iptablesEntries,
  runtimeEntries,
  systemPrograms,
} from './parts.ts';

export function pauseSpec(programs: Programs): ImageSpec {
  return {
    name: pauseImage,
    entries: { '/sleep': { program: programs.unpacked('busybox') } },
    config: {
      Entrypoint: ['/sleep', String(2 ** 31 - 1)],
      User: '65535:65535',
    },
  };
}

export async function workloadSpec(programs: Programs): Promise<ImageSpec> {
  return {
    name: workloadImage,
    entries: { ...baseEntries, ...(await busyBoxEntries(programs)) },
    config: { Cmd: ['sh'] },
  };
}

/** Like alpine/helm. */
export async function helmSpec(programs: Programs): Promise<ImageSpec> {
  return {
    name: helmImage,
    entries: {
      ...baseEntries,
      ...(await busyBoxEntries(programs)),
      '/usr/bin/helm': { program: programs.tool('helm') },
    },
    config: { Entrypoint: ['helm'], Cmd: ['--help'] },
  };
}

/** Like kustomize's own image, without its git. */
export async function kustomizeSpec(programs: Programs): Promise<ImageSpec> {
  return {
    name: kustomizeImage,
    entries: {
      ...baseEntries,
      ...(await busyBoxEntries(programs)),
      '/app/kustomize': { program: programs.tool('kustomize') },
    },
    config: {
      Entrypoint: ['/app/kustomize'],
      Env: ['PATH=/usr/sbin:/usr/bin:/sbin:/bin:/app'],
    },
  };
}

/** Like node:24-alpine, without npm, yarn and the entrypoint script. */
export async function nodeJsSpec(programs: Programs): Promise<ImageSpec> {
  return {
    name: nodeJsImage,
    entries: {
      ...baseEntries,
      ...(await busyBoxEntries(programs)),
      '/usr/local/bin/node': { program: realpathSync(process.execPath) },
    },
    config: { Cmd: ['node'] },
  };
}

export function traefikSpec(programs: Programs): ImageSpec {
  return {
    name: traefikImage,
    entries: {
      ...baseEntries,
      '/usr/local/bin/traefik': {
        program: join(programs.gateway.dir, 'bin/traefik'),
      },
    },
    config: { Entrypoint: ['traefik'] },
  };
}

export function etcdSpec(programs: Programs): ImageSpec {
  return {
    name: etcdImage,
    entries: {
      ...baseEntries,
      '/usr/local/bin/etcd': { program: programs.built('etcd') },
      '/usr/local/bin/etcdctl': { program: programs.built('etcdctl') },
      '/usr/local/bin/etcdutl': { program: programs.built('etcdutl') },
    },
    config: { Cmd: ['/usr/local/bin/etcd'] },
  };
}

export function firstEtcdSpec(programs: Programs): ImageSpec {
  return {
    name: firstEtcdImage,
    entries: {
      ...baseEntries,
      '/usr/local/bin/etcd': { program: programs.tool('etcd') },
    },
    config: { Cmd: ['/usr/local/bin/etcd'] },
  };
}

/** Like rancher/local-path-provisioner, which holds that program alone. */
export function localPathSpec(programs: Programs): ImageSpec {
  const path = '/usr/bin/local-path-provisioner';
  return {
    name: localPathImage,
    entries: { [path]: { program: programs.built('local-path-provisioner') } },
    config: { Cmd: [path] },
  };
}

/** Like Konnectivity's images, which hold one program and no shell. */
export function konnectivitySpec(
  programs: Programs,
  program: 'proxy-agent' | 'proxy-server',
): ImageSpec {
  const path = `/${program}`;
  return {
    name: program === 'proxy-agent' ? tunnelAgentImage : tunnelServerImage,
    entries: { ...baseEntries, [path]: { program: programs.built(program) } },
    config: { Entrypoint: [path], User: '65532' },
  };
}

export function coreDnsSpec(programs: Programs): ImageSpec {
  return {
    name: coreDnsImage,
    entries: {
      ...baseEntries,
      '/coredns': {
        program: programs.tool('coredns'),
        capability: 'cap_net_bind_service',
      },
    },
    config: { Entrypoint: ['/coredns'], User: '65532:65532' },
  };
}

export function controlPlaneSpecs(
  programs: Programs,
  version: string,
): ImageSpec[] {
  const images = kubernetesImages(version);
  const spec = (
    name: string,
    program: string,
    capability?: string,
  ): ImageSpec => ({
    name,
    entries: {
      ...baseEntries,
      [`/usr/local/bin/${program}`]: {
        program: programs.kubernetes(program, version),
        capability,
      },
    },
    config: {},
  });
  return [
    spec(images.apiServer, 'kube-apiserver', 'cap_net_bind_service'),
    spec(images.controllerManager, 'kube-controller-manager'),
    spec(images.scheduler, 'kube-scheduler'),
  ];
}

export function kubeProxySpec(programs: Programs, version: string): ImageSpec {
  return {
    name: kubernetesImages(version).kubeProxy,
    entries: {
      ...baseEntries,
      ...iptablesEntries('/usr/sbin'),
      ...systemPrograms('/usr/sbin', ['conntrack']),
      '/usr/local/bin/kube-proxy': {
        program: programs.kubernetes('kube-proxy', version),
      },
    },
    config: {},
  };
}

const nodeTools =
  `bash sh [ base64 basename cat chmod chown cmp cp cut date dd df dirname du echo env expr false head id ln ls
  mkdir mkfifo mknod mktemp mv nice nproc printf pwd readlink realpath rm rmdir seq sha256sum sleep sort stat sync tail
  tee test timeout touch tr true uname uniq wc find xargs grep sed tar gzip hostname getent curl jq openssl
  findmnt flock mount mountpoint nsenter setsid umount unshare`.split(/\s+/);

/** Like kindest/node, without its systemd entrypoint. */
export function nodeSpec(
  programs: Programs,
  version: string,
  carried: ImageArchive[],
): ImageSpec {
  return {
    name: kubernetesImages(version).worker,
    entries: {
      ...baseEntries,
      ...systemPrograms('/usr/bin', nodeTools),
      ...systemPrograms('/usr/sbin', ['conntrack', 'ip', 'losetup']),
      '/usr/bin/awk': { program: programPath('mawk') },
      '/bin': { link: 'usr/bin' },
      '/sbin': { link: 'usr/sbin' },
      '/run': { folderMode: 0o755 },
      '/var/run': { link: '../run' },
      '/usr/lib/ssl/openssl.cnf': {
        copy: realpathSync('/usr/lib/ssl/openssl.cnf'),
      },
      '/etc/os-release': {
        text: 'ID=sandbox\nPRETTY_NAME="Edge Cluster sandbox node"\n',
      },
      ...iptablesEntries('/usr/sbin'),
      ...runtimeEntries('/usr/local/bin', programs),
      ...entriesIn('/usr/bin', ['kubeadm', 'kubelet'], name => ({
        program: programs.kubernetes(name, version),
      })),
      ...cniEntries(
        '/opt/cni/bin',
        ['host-local', 'loopback', 'portmap', 'ptp'],
        programs,
      ),
      ...archiveEntries(carriedImagesDir, carried),
    },
    config: { Cmd: ['bash'] },
  };
}
