import {
  DEFAULT_BUSYBOX_IMAGE,
  type KubernetesVersionConfig,
} from '../../config/distributionsSchema';
import { DEFAULT_DATASTORE_IMAGE } from '../common/datastore';

export type KubernetesImages = Required<KubernetesVersionConfig['images']>;

// kind overwrites tags, so digests pin the images. kind also publishes no image for most patch versions.
const NODE_IMAGE_TAGS: Record<string, string | undefined> = {
  'v1.34.3':
    'v1.34.3@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48',
  'v1.35.10':
    'v1.35.8@sha256:07b2536e30b803ed61d1677a79df6115f798ce64c80f9e22f6ed45afd09323c0',
  'v1.36.6':
    'v1.36.4@sha256:099e049362a1526b2db71494e1947aae99bd16290d7c895f2b7ea312e3cbfaed',
  'v1.37.3':
    'v1.37.0@sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5',
};

// Not every version of Kubernetes has a release of Konnectivity, and no server starts without the image.
const KONNECTIVITY_VERSION = 'v0.36.0';

export function kubernetesImages({
  version,
  images,
}: KubernetesVersionConfig): KubernetesImages {
  return {
    apiServer: `registry.k8s.io/kube-apiserver:${version}`,
    controllerManager: `registry.k8s.io/kube-controller-manager:${version}`,
    scheduler: `registry.k8s.io/kube-scheduler:${version}`,
    kubeProxy: `registry.k8s.io/kube-proxy:${version}`,
    coreDns: 'registry.k8s.io/coredns/coredns:v1.12.1',
    flannel: 'ghcr.io/flannel-io/flannel:v0.27.4',
    flannelCni: 'ghcr.io/flannel-io/flannel-cni-plugin:v1.8.0-flannel1',
    pause: 'registry.k8s.io/pause:3.10.1',
    worker: `docker.io/kindest/node:${NODE_IMAGE_TAGS[version] ?? version}`,
    datastore: DEFAULT_DATASTORE_IMAGE,
    tunnelServer: `registry.k8s.io/kas-network-proxy/proxy-server:${KONNECTIVITY_VERSION}`,
    tunnelAgent: `registry.k8s.io/kas-network-proxy/proxy-agent:${KONNECTIVITY_VERSION}`,
    localPath: 'docker.io/rancher/local-path-provisioner:v0.0.37',
    busybox: DEFAULT_BUSYBOX_IMAGE,
    ...images,
  };
}
