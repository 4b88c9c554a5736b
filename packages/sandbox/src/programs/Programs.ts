import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readText, sha256 } from '../common/files.ts';
import { sourceDir } from '../sourceDir.ts';
import {
  coreDnsVersion,
  firstEtcdVersion,
  helmVersion,
  kubernetesVersions,
  kustomizeVersion,
  traefikVersion,
} from './versions.ts';

export interface CondaEnvironment {
  dir: string;
  packages: string[];
}

/** Unpacked into the cache, never installed: no service starts, and Docker's own containerd stays. */
export const unpackedPackages = [
  'busybox',
  'containerd',
  'containernetworking-plugins',
  'runc',
];

const goModuleDir = join(sourceDir, '../go');

/** Each program that is built, by its Go package. */
export const goPackages = {
  etcd: 'go.etcd.io/etcd/server/v3',
  etcdctl: 'go.etcd.io/etcd/etcdctl/v3',
  etcdutl: 'go.etcd.io/etcd/etcdutl/v3',
  'local-path-provisioner': 'github.com/rancher/local-path-provisioner',
  'proxy-agent': 'sigs.k8s.io/apiserver-network-proxy/cmd/agent',
  'proxy-server': 'sigs.k8s.io/apiserver-network-proxy/cmd/server',
};
export type GoProgram = keyof typeof goPackages;

/** The Go module that builds a program. Konnectivity has its own, since it needs newer Kubernetes libraries than the others. */
export function goModuleOf(name: GoProgram): string {
  return name.startsWith('proxy-')
    ? join(goModuleDir, 'konnectivity')
    : goModuleDir;
}

/** Where the sandbox's programs are in a cache folder. */
export class Programs {
  readonly #dir: string;

  constructor(cacheDir: string) {
    this.#dir = resolve(cacheDir, 'programs');
  }

  get environments(): CondaEnvironment[] {
    return [
      this.#tools,
      ...kubernetesVersions.map(version => this.#kubernetes(version)),
    ];
  }

  /** Not among the `environments`, since a bare host has no gateway. */
  get gateway(): CondaEnvironment {
    const packages = [`traefik=${traefikVersion}`];
    return { dir: this.#folder('gateway', packages), packages };
  }

  /** Holds kubectl, helm, kustomize, coredns and the first release's etcd. */
  get binDir(): string {
    return join(this.#tools.dir, 'bin');
  }

  /** Holds the Go compiler, and its caches of modules and builds. */
  get goDir(): string {
    return join(this.#dir, 'go');
  }

  get unpackedDir(): string {
    return this.#folder('debian', unpackedPackages);
  }

  /** The folders that hold containerd, its shim, ctr, runc and busybox. */
  get unpackedBinDirs(): string[] {
    return ['usr/bin', 'usr/sbin', 'bin'].map(dir =>
      join(this.unpackedDir, dir),
    );
  }

  get cniDir(): string {
    return join(this.unpackedDir, 'usr/lib/cni');
  }

  kubernetes(name: string, version = kubernetesVersions[0]): string {
    return join(this.#kubernetes(version).dir, 'bin', name);
  }

  built(name: GoProgram): string {
    const sums = readText(join(goModuleOf(name), 'go.sum'));
    return join(this.#folder('built', [sums]), name);
  }

  tool(name: string): string {
    return join(this.binDir, name);
  }

  unpacked(name: string): string {
    const path = this.unpackedBinDirs
      .map(dir => join(dir, name))
      .find(existsSync);
    if (!path)
      throw new Error(
        `${name} is missing from ${this.unpackedDir}; delete that folder and start again.`,
      );
    return path;
  }

  get #tools(): CondaEnvironment {
    const packages = [
      `kubernetes-client=${kubernetesVersions[0]}`,
      `kubernetes-helm=${helmVersion}`,
      `kustomize=${kustomizeVersion}`,
      `etcd=${firstEtcdVersion}`,
      `coredns=${coreDnsVersion}`,
    ];
    return { dir: this.#folder('tools', packages), packages };
  }

  #kubernetes(version: string): CondaEnvironment {
    const packages = ['server', 'node', 'client'].map(
      part => `kubernetes-${part}=${version}`,
    );
    return { dir: this.#folder('kubernetes', packages), packages };
  }

  #folder(name: string, packages: string[]): string {
    return join(this.#dir, `${name}-${sha256(packages.join()).slice(0, 8)}`);
  }
}
