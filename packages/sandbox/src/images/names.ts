import {
  coreDnsVersion,
  etcdVersion,
  firstEtcdVersion,
  helmVersion,
  konnectivityVersion,
  kubernetesVersions,
  kustomizeVersion,
  localPathVersion,
  standInVersion,
  traefikVersion,
} from '../programs/versions.ts';
import type { KubernetesVersion, SandboxImages } from '../types.ts';

// No registry can ever have this name.
export const registry = 'sandbox.invalid';

export const pauseImage = `${registry}/pause:1`;
export const workloadImage = `${registry}/busybox:1`;
export const etcdImage = `${registry}/etcd:${etcdVersion}-0`;
export const firstEtcdImage = `${registry}/etcd:${firstEtcdVersion}-0`;
export const localPathImage = `${registry}/local-path-provisioner:v${localPathVersion}`;
export const coreDnsImage = `${registry}/coredns:v${coreDnsVersion}`;
export const flannelImage = `${registry}/flannel-stand-in:1`;
export const flannelCniImage = `${registry}/flannel-cni-stand-in:1`;
export const tunnelServerImage = `${registry}/proxy-server:v${konnectivityVersion}`;
export const tunnelAgentImage = `${registry}/proxy-agent:v${konnectivityVersion}`;
export const helmImage = `${registry}/helm:${helmVersion}`;
export const kustomizeImage = `${registry}/kustomize:v${kustomizeVersion}`;
export const nodeJsImage = `${registry}/nodejs:24`;
export const traefikImage = `${registry}/traefik:v${traefikVersion}`;

export function standInImage(version: string): string {
  return `${registry}/k3s-stand-in:${standInVersion(version).replace(
    '+',
    '-',
  )}`;
}

export function kubernetesImages(version: string): KubernetesVersion['images'] {
  return {
    apiServer: `${registry}/kube-apiserver:v${version}`,
    controllerManager: `${registry}/kube-controller-manager:v${version}`,
    scheduler: `${registry}/kube-scheduler:v${version}`,
    worker: `${registry}/node:v${version}`,
    datastore: etcdImage,
    pause: pauseImage,
    kubeProxy: `${registry}/kube-proxy:v${version}`,
    coreDns: coreDnsImage,
    flannel: flannelImage,
    flannelCni: flannelCniImage,
    tunnelServer: tunnelServerImage,
    tunnelAgent: tunnelAgentImage,
    localPath: localPathImage,
    busybox: workloadImage,
  };
}

export function offeredImages(): SandboxImages {
  return {
    k3s: kubernetesVersions.map(version => ({
      version: standInVersion(version),
      images: {
        server: standInImage(version),
        worker: standInImage(version),
        datastore: etcdImage,
        busybox: workloadImage,
      },
    })),
    kubernetes: kubernetesVersions.map(version => ({
      version: `v${version}`,
      images: kubernetesImages(version),
    })),
  };
}
