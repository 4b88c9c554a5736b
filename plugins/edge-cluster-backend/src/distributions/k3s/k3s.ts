import {
  DEFAULT_BUSYBOX_IMAGE,
  type K3sVersionConfig,
} from '../../config/distributionsSchema';
import type { Distribution } from '../Distribution';
import { DEFAULT_DATASTORE_IMAGE } from '../common/datastore';
import { DNS, kubernetesEndpoints } from '../common/tenantObjects';
import { k3sJoin } from './k3sJoin';
import { k3sServer } from './k3sServer';
import { k3sJoinFiles, k3sWorker } from './k3sWorker';

const LOCAL_STORAGE = {
  name: 'local-path-provisioner',
  labelSelector: 'app=local-path-provisioner',
};

export function k3s({ version, images }: K3sVersionConfig): Distribution {
  const server =
    images.server ?? `docker.io/rancher/k3s:${version.replace('+', '-')}`;
  return {
    datastoreImage: images.datastore ?? DEFAULT_DATASTORE_IMAGE,
    busyboxImage: images.busybox ?? DEFAULT_BUSYBOX_IMAGE,
    needsAddressPerServer: true,
    awaitsDatastore: false,
    kubeletClient: 'system:apiserver',
    server: plan => k3sServer(plan, server),
    bootstrap: plan => ({ ApiEndpointsApplied: kubernetesEndpoints(plan) }),
    systemDeployments: ({ profile: { k3sDisable } }) => [
      ...(k3sDisable.includes('coredns') ? [] : [DNS]),
      ...(k3sDisable.includes('local-storage') ? [] : [LOCAL_STORAGE]),
    ],
    // A cluster's admin can cause this by rotating the server token.
    unreadableFilesError: 'encrypted with different token',
    nodeAddressAnnotation: 'k3s.io/internal-ip',
    tokenGroup: 'system:bootstrappers:k3s:default-node-token',
    join: k3sJoin,
    worker: plan => k3sWorker(plan, images.worker ?? server),
    workerJoinFiles: k3sJoinFiles,
  };
}
