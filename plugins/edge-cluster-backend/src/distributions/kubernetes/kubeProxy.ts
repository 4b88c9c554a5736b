import { kubeconfigText, kubeYaml } from '../../kube/kubeconfigText';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import { API_GROUP } from '../../model/EdgeCluster';
import { httpsUrl } from '../../util/addresses';
import { hashOf } from '../../util/json';
import type { TenantPlan } from '../Distribution';
import { commandLine, fieldEnvVar } from '../common/containers';
import {
  ALL_NODES_AT_ONCE,
  hostPath,
  NODE_NETWORK_POD,
  systemPods,
} from '../common/systemPods';

const CONFIG_DIR = '/var/lib/kube-proxy';
const ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';

export function kubeProxy(
  { spec, api }: TenantPlan,
  image: string,
): Manifest[] {
  const name = { name: 'kube-proxy', namespace: 'kube-system' };
  const labels = { 'k8s-app': 'kube-proxy' };
  const data = {
    'config.conf': kubeYaml({
      apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
      kind: 'KubeProxyConfiguration',
      // The default is to change in a later Kubernetes.
      mode: 'iptables',
      clusterCIDR: spec.network.podCidr,
      clientConnection: { kubeconfig: `${CONFIG_DIR}/kubeconfig.conf` },
      // Zero leaves these as the machine has them; a worker pod may not set them.
      conntrack: {
        maxPerCore: 0,
        tcpEstablishedTimeout: '0s',
        tcpCloseWaitTimeout: '0s',
      },
    }),
    'kubeconfig.conf': kubeconfigText({
      server: 'https://see-the-master-flag.invalid',
      ca: { file: `${ACCOUNT_DIR}/ca.crt` },
      user: { tokenFile: `${ACCOUNT_DIR}/token` },
    }),
  };
  const annotations = { [`${API_GROUP}/config-hash`]: hashOf(data) };
  const metadata = { labels, annotations };
  const daemonSet = systemPods(metadata, {
    serviceAccountName: name.name,
    ...NODE_NETWORK_POD,
    containers: [
      {
        name: 'kube-proxy',
        image,
        command: commandLine('/usr/local/bin/kube-proxy', {
          config: `${CONFIG_DIR}/config.conf`,
          // The `kubernetes` Service works only once kube-proxy does. The address is not in the ConfigMap:
          // after an outage, a kubelet can start the new pod with its old copy, which is never read again.
          master: httpsUrl(api.advertised),
          'hostname-override': '$(NODE_NAME)',
        }),
        env: [fieldEnvVar('NODE_NAME', 'spec.nodeName')],
        securityContext: { privileged: true },
        volumeMounts: [
          { name: 'config', mountPath: CONFIG_DIR },
          { name: 'xtables-lock', mountPath: '/run/xtables.lock' },
        ],
      },
    ],
    volumes: [
      { name: 'config', configMap: { name: name.name } },
      hostPath('xtables-lock', '/run/xtables.lock', 'FileOrCreate'),
    ],
  });
  return [
    manifest(Kinds.ServiceAccount, name),
    clusterRoleBinding(
      { name: 'edge-cluster:kube-proxy' },
      'system:node-proxier',
      { kind: 'ServiceAccount', ...name },
    ),
    manifest(Kinds.ConfigMap, name, { data }),
    manifest(
      Kinds.DaemonSet,
      { ...name, labels },
      { spec: { ...daemonSet, ...ALL_NODES_AT_ONCE } },
    ),
  ];
}
