import { kubeYaml } from '../../kube/kubeconfigText';
import { Kinds, Manifest, manifest, ObjectName } from '../../kube/objects';
import { clusterRoleBinding, roleBinding, rule } from '../../kube/rbac';
import { WORKER_TOKEN_GROUP } from '../../model/names';
import { mergePatch } from '../../util/json';
import type { TenantPlan } from '../Distribution';
import { clusterDnsAddress } from '../common/coreDns';

// Names and contents follow `kubeadm init`, since `kubeadm join` and `kubeadm upgrade node` read them.

export const KUBEADM_TOKEN_GROUP =
  'system:bootstrappers:kubeadm:default-node-token';
export const CLUSTER_INFO_PATH =
  '/api/v1/namespaces/kube-public/configmaps/cluster-info';
/** The common name of the certificate with which the API server calls kubelets. */
export const KUBELET_CLIENT_NAME = 'kube-apiserver-kubelet-client';

const JOINERS = { kind: 'Group', name: KUBEADM_TOKEN_GROUP };
const NODES = { kind: 'Group', name: 'system:nodes' };
const WORKERS = { kind: 'Group', name: WORKER_TOKEN_GROUP };
const API_SERVER = { kind: 'User', name: KUBELET_CLIENT_NAME };

function readableConfigMap(
  name: ObjectName,
  data: Record<string, string>,
  role: string,
  readers: Array<typeof NODES>,
): Manifest[] {
  const roleName = { name: role, namespace: name.namespace };
  const rules = [rule('', 'configmaps', 'get', name.name)];
  return [
    manifest(Kinds.ConfigMap, name, { data }),
    manifest(Kinds.Role, roleName, { rules }),
    roleBinding(roleName, role, readers),
  ];
}

/** What a joining node is configured from. */
export function nodeConfig(plan: TenantPlan): Manifest[] {
  const { name, spec, api, profile } = plan;
  const cluster = {
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    kind: 'ClusterConfiguration',
    clusterName: name,
    kubernetesVersion: spec.version,
    controlPlaneEndpoint: api.endpoint.slice('https://'.length),
    certificatesDir: '/etc/kubernetes/pki',
    networking: {
      dnsDomain: 'cluster.local',
      podSubnet: spec.network.podCidr,
      serviceSubnet: spec.network.serviceCidr,
    },
  };
  const kubelet = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: true },
      x509: { clientCAFile: '/etc/kubernetes/pki/ca.crt' },
    },
    authorization: { mode: 'Webhook' },
    cgroupDriver: 'systemd',
    clusterDNS: [clusterDnsAddress(plan)],
    clusterDomain: 'cluster.local',
    healthzBindAddress: '127.0.0.1',
    healthzPort: 10248,
    rotateCertificates: true,
    serverTLSBootstrap: true,
    staticPodPath: '/etc/kubernetes/manifests',
  };
  const namespace = 'kube-system';
  return [
    ...readableConfigMap(
      { name: 'kubeadm-config', namespace },
      { ClusterConfiguration: kubeYaml(cluster) },
      'kubeadm:nodes-kubeadm-config',
      [JOINERS, NODES],
    ),
    ...readableConfigMap(
      { name: 'kubelet-config', namespace },
      { kubelet: kubeYaml(mergePatch(kubelet, profile.kubelet)) },
      'kubeadm:kubelet-config',
      [NODES, JOINERS],
    ),
  ];
}

/** Lets a token's holder find the cluster and get a node's certificate, and the API server call that node. */
export function joinAccess({ api, identity }: TenantPlan): Manifest[] {
  const csr = 'system:certificates.k8s.io:certificatesigningrequests';
  const getNodes = 'kubeadm:get-nodes';
  const bind = (name: string, role: string, subject: typeof NODES): Manifest =>
    clusterRoleBinding({ name }, role, subject);
  const ca = Buffer.from(identity.serverCa.cert).toString('base64');
  const cluster = { server: api.endpoint, 'certificate-authority-data': ca };
  const kubeconfig = kubeYaml({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: '', cluster }],
  });
  return [
    ...readableConfigMap(
      { name: 'cluster-info', namespace: 'kube-public' },
      { kubeconfig },
      'kubeadm:bootstrap-signer-clusterinfo',
      [{ kind: 'User', name: 'system:anonymous' }],
    ),
    manifest(
      Kinds.ClusterRole,
      { name: getNodes },
      { rules: [rule('', 'nodes', 'get')] },
    ),
    bind(getNodes, getNodes, JOINERS),
    bind('kubeadm:kubelet-bootstrap', 'system:node-bootstrapper', JOINERS),
    // Only workers are approved. The backend answers devices' requests, since the controller manager would give a token any name.
    bind('kubeadm:node-autoapprove-bootstrap', `${csr}:nodeclient`, WORKERS),
    bind(
      'kubeadm:node-autoapprove-certificate-rotation',
      `${csr}:selfnodeclient`,
      NODES,
    ),
    bind('edge-cluster:call-kubelets', 'system:kubelet-api-admin', API_SERVER),
  ];
}
