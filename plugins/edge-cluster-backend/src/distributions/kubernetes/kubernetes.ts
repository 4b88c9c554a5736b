import type { KubernetesVersionConfig } from '../../config/distributionsSchema';
import { mostWorkers } from '../../model/specRules';
import type { Distribution } from '../Distribution';
import { DNS, kubernetesEndpoints } from '../common/tenantObjects';
import { coreDns } from '../common/coreDns';
import { flannel } from './flannel';
import { kubernetesImages } from './images';
import {
  joinAccess,
  KUBEADM_TOKEN_GROUP,
  KUBELET_CLIENT_NAME,
  nodeConfig,
} from './kubeadmObjects';
import { kubeadmJoin } from './kubeadmJoin';
import { kubeProxy } from './kubeProxy';
import { kubernetesServer } from './kubernetesServer';
import { kubernetesJoinFiles, kubernetesWorker } from './kubernetesWorker';
import { LOCAL_STORAGE, localStorage } from './localStorage';
import { tunnelAgent } from './tunnelAgent';

export function kubernetes(config: KubernetesVersionConfig): Distribution {
  const images = kubernetesImages(config);
  return {
    datastoreImage: images.datastore,
    busyboxImage: images.busybox,
    needsAddressPerServer: false,
    awaitsDatastore: true,
    kubeletClient: KUBELET_CLIENT_NAME,
    server: plan => kubernetesServer(plan, images),
    bootstrap: plan => ({
      ApiEndpointsApplied: kubernetesEndpoints(plan),
      NodeConfigApplied: nodeConfig(plan),
      JoinAccessApplied: joinAccess(plan),
      KubeProxyApplied: kubeProxy(plan, images.kubeProxy),
      DnsApplied: coreDns(plan, images.coreDns),
      PodNetworkApplied: flannel(plan, images),
      TunnelAgentApplied: tunnelAgent(plan, images),
      StorageApplied: localStorage(plan, images),
    }),
    systemDeployments: ({ spec }) =>
      mostWorkers(spec) > 0 ? [DNS, LOCAL_STORAGE] : [DNS],
    tokenGroup: KUBEADM_TOKEN_GROUP,
    join: kubeadmJoin,
    worker: plan => kubernetesWorker(plan, images),
    workerJoinFiles: kubernetesJoinFiles,
  };
}
