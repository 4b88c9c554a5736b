import type { KubernetesVersionConfig } from '../../config/distributionsSchema';
import type { Distribution } from '../Distribution';
import { kubernetesEndpoints } from '../shared/tenantObjects';
import { coreDns } from './coreDns';
import { kubernetesImages } from './images';
import { kubeProxy } from './kubeProxy';
import { kubernetesServer } from './kubernetesServer';
import { kubernetesJoinFiles, kubernetesWorker } from './kubernetesWorker';
import { nodeRbac } from './nodeRbac';

export function kubernetes(config: KubernetesVersionConfig): Distribution {
  const images = kubernetesImages(config);
  return {
    datastoreImage: images.datastore,
    server: plan => kubernetesServer(plan, images),
    bootstrap: plan => [
      ...kubernetesEndpoints(plan),
      ...nodeRbac(),
      ...kubeProxy(plan, images.kubeProxy),
      ...coreDns(plan, images.coreDns),
    ],
    worker: plan => kubernetesWorker(plan, images),
    workerJoinFiles: kubernetesJoinFiles,
  };
}
