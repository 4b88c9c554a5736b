import type { K3sVersionConfig } from '../../config/distributionsSchema';
import type { Distribution } from '../Distribution';
import { DEFAULT_DATASTORE_IMAGE } from '../shared/datastore';
import { kubernetesEndpoints } from '../shared/tenantObjects';
import { k3sServer } from './k3sServer';
import { k3sJoinFiles, k3sWorker } from './k3sWorker';

export function k3s({ version, images }: K3sVersionConfig): Distribution {
  const server = images.server ?? `rancher/k3s:${version.replace('+', '-')}`;
  return {
    datastoreImage: images.datastore ?? DEFAULT_DATASTORE_IMAGE,
    server: plan => k3sServer(plan, server),
    bootstrap: kubernetesEndpoints,
    worker: plan => k3sWorker(plan, images.worker ?? server),
    workerJoinFiles: k3sJoinFiles,
  };
}
