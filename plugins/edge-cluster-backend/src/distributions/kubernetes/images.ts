import type { KubernetesVersionConfig } from '../../config/distributionsSchema';
import { DEFAULT_DATASTORE_IMAGE } from '../common/datastore';

export type KubernetesImages = Required<KubernetesVersionConfig['images']>;

// kind pushes a tag again for each of its releases, so only a digest names one image.
const NODE_IMAGE_DIGESTS: Record<string, string | undefined> = {
  'v1.34.3':
    '@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48',
};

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
    worker: `kindest/node:${version}${NODE_IMAGE_DIGESTS[version] ?? ''}`,
    datastore: DEFAULT_DATASTORE_IMAGE,
    ...images,
  };
}
