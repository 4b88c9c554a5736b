import type { V1Container } from '@kubernetes/client-node';
import { kubeconfigText } from '../../kube/kubeconfigText';
import { SERVER_PORT } from '../../model/names';
import { pairFiles } from '../../pki/certificates';
import { httpsUrl } from '../../util/addresses';
import {
  hasExternalCloudProvider,
  TenantPlan,
  Workload,
} from '../Distribution';
import {
  API_SERVER_FLAGS,
  apiServerFiles,
  datastoreClientCertificate,
} from '../common/apiServerConfig';
import {
  commandLine,
  electionFlags,
  emptyDirs,
  envVars,
  filePath,
  Flags,
  IN_FLIGHT_FLAGS,
  LIVENESS_TIMING,
  probes,
  RESTRICTED,
  RESTRICTED_WITH_LOW_PORTS,
  runtimeEnv,
} from '../common/containers';
import { datastoreUrls } from '../common/datastore';
import { resourcesOf } from '../common/resources';
import { controllerManagerArgs } from '../common/sharedNodes';
import { hasTunnel } from '../tunnel';
import type { KubernetesImages } from './images';
import { CLUSTER_INFO_PATH, KUBELET_CLIENT_NAME } from './kubeadmObjects';
import { TUNNEL_USER } from './tunnelAgent';
import {
  EGRESS_CONFIG,
  TUNNEL_FLAGS,
  TUNNEL_MOUNT,
  tunnelServer,
  WORKER_ALIASES,
} from './tunnelServer';

const PROXY_CLIENT_NAME = 'front-proxy-client';
const CONTROLLERS = '*,bootstrapsigner,tokencleaner';

function apiServerFlags(plan: TenantPlan): Flags {
  return {
    ...API_SERVER_FLAGS,
    ...IN_FLIGHT_FLAGS,
    'secure-port': SERVER_PORT,
    'tls-cert-file': filePath('serving.crt'),
    'tls-private-key-file': filePath('serving.key'),
    'client-ca-file': filePath('client-ca.crt'),
    'enable-admission-plugins': 'NodeRestriction',
    'enable-bootstrap-token-auth': true,
    'allow-privileged': true,
    'service-cluster-ip-range': plan.spec.network.serviceCidr,
    'etcd-servers': datastoreUrls(plan),
    'etcd-cafile': filePath('datastore-ca.crt'),
    'etcd-certfile': filePath('datastore-client.crt'),
    'etcd-keyfile': filePath('datastore-client.key'),
    // The issuer is the same as k3s's. It names no address, so tokens survive a change of address.
    'service-account-issuer': 'https://kubernetes.default.svc.cluster.local',
    'service-account-key-file': filePath('service-account.key'),
    'service-account-signing-key-file': filePath('service-account.key'),
    'kubelet-client-certificate': filePath('kubelet-client.crt'),
    'kubelet-client-key': filePath('kubelet-client.key'),
    'kubelet-preferred-address-types': 'InternalIP,ExternalIP,Hostname',
    'proxy-client-cert-file': filePath('proxy-client.crt'),
    'proxy-client-key-file': filePath('proxy-client.key'),
    'requestheader-client-ca-file': filePath('request-header-ca.crt'),
    'requestheader-allowed-names': PROXY_CLIENT_NAME,
    'requestheader-username-headers': 'X-Remote-User',
    'requestheader-group-headers': 'X-Remote-Group',
    'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
    'shutdown-watch-termination-grace-period': '1s',
    // With several servers, a stopping server keeps answering until the Service has dropped it.
    ...(plan.spec.servers > 1 && { 'shutdown-delay-duration': '2s' }),
    profiling: false,
    ...(hasTunnel(plan.spec) && TUNNEL_FLAGS),
  };
}

function controllerManagerFlags(plan: TenantPlan): Flags {
  const { spec, id } = plan;
  const signers = {
    'kubelet-client': 'client-ca',
    'kube-apiserver-client': 'client-ca',
    'kubelet-serving': 'client-ca',
    'legacy-unknown': 'server-ca',
  };
  return {
    kubeconfig: filePath('controller-manager.kubeconfig'),
    ...electionFlags(plan),
    'cluster-name': id,
    ...(hasExternalCloudProvider(plan) && { 'cloud-provider': 'external' }),
    controllers: CONTROLLERS,
    'use-service-account-credentials': true,
    'service-account-private-key-file': filePath('service-account.key'),
    'root-ca-file': filePath('server-ca.crt'),
    'allocate-node-cidrs': true,
    'cluster-cidr': spec.network.podCidr,
    'service-cluster-ip-range': spec.network.serviceCidr,
    profiling: false,
    ...Object.fromEntries(
      Object.entries(signers).flatMap(([signer, ca]) => [
        [`cluster-signing-${signer}-cert-file`, filePath(`${ca}.crt`)],
        [`cluster-signing-${signer}-key-file`, filePath(`${ca}.key`)],
      ]),
    ),
  };
}

function localKubeconfig(client: string): string {
  return kubeconfigText({
    server: httpsUrl({ host: '127.0.0.1', port: SERVER_PORT }),
    ca: { file: filePath('server-ca.crt') },
    user: {
      'client-certificate': filePath(`${client}.crt`),
      'client-key': filePath(`${client}.key`),
    },
  });
}

const LOCAL_KUBECONFIGS = {
  'controller-manager.kubeconfig': localKubeconfig('controller-manager'),
  'scheduler.kubeconfig': localKubeconfig('scheduler'),
};

/** These containers have no readiness probe, which would take a working API out of its Service. */
function liveness(port: number): V1Container['livenessProbe'] {
  const httpGet = { port, scheme: 'HTTPS', path: '/healthz' };
  return { httpGet, ...LIVENESS_TIMING };
}

export function kubernetesServer(
  plan: TenantPlan,
  images: KubernetesImages,
): Workload {
  const { identity, profile, api } = plan;
  const { serverCa, clientCa, requestHeaderCa } = identity;
  const container = (
    name: string,
    key: keyof typeof profile.serverArgs,
    flags: Flags,
    overrides: Flags = profile.serverArgs[key],
  ): V1Container => {
    const resources = resourcesOf(plan, key === 'apiServer' ? 'server' : key);
    return {
      name,
      image: images[key],
      command: commandLine(`/usr/local/bin/${name}`, {
        ...flags,
        ...overrides,
      }),
      env: envVars({ ...runtimeEnv(profile, resources), ...profile.serverEnv }),
      resources,
      securityContext: RESTRICTED,
    };
  };
  const manager = container(
    'kube-controller-manager',
    'controllerManager',
    controllerManagerFlags(plan),
    controllerManagerArgs(plan, CONTROLLERS),
  );
  const scheduler = container('kube-scheduler', 'scheduler', {
    kubeconfig: filePath('scheduler.kubeconfig'),
    ...electionFlags(plan),
    profiling: false,
  });
  const isTunnelled = hasTunnel(plan.spec);
  return {
    files: {
      ...apiServerFiles(plan, [CLUSTER_INFO_PATH]),
      ...pairFiles('server-ca', serverCa),
      ...pairFiles('client-ca', clientCa),
      'request-header-ca.crt': requestHeaderCa.cert,
      'service-account.key': identity.serviceAccountKey,
      ...LOCAL_KUBECONFIGS,
      ...(isTunnelled && {
        'egress.json': EGRESS_CONFIG,
        'tunnel.kubeconfig': localKubeconfig('tunnel'),
      }),
    },
    certificates: {
      ...datastoreClientCertificate(plan),
      serving: { ca: serverCa, commonName: 'kube-apiserver', hosts: api.names },
      // A kubelet knows only the server CA, and checks its callers against that.
      'kubelet-client': { ca: serverCa, commonName: KUBELET_CLIENT_NAME },
      'proxy-client': { ca: requestHeaderCa, commonName: PROXY_CLIENT_NAME },
      'controller-manager': {
        ca: clientCa,
        commonName: 'system:kube-controller-manager',
      },
      scheduler: { ca: clientCa, commonName: 'system:kube-scheduler' },
      ...(isTunnelled && { tunnel: { ca: clientCa, commonName: TUNNEL_USER } }),
    },
    volumes: isTunnelled ? emptyDirs(TUNNEL_MOUNT.name) : [],
    hostAliases: isTunnelled ? WORKER_ALIASES : undefined,
    annotations: {
      'kubectl.kubernetes.io/default-container': 'kube-apiserver',
    },
    // The controller manager exits unless the API answers within ten seconds of its start.
    sidecars: [
      {
        ...container('kube-apiserver', 'apiServer', apiServerFlags(plan)),
        ports: [{ name: 'https', containerPort: SERVER_PORT, protocol: 'TCP' }],
        ...(isTunnelled && { volumeMounts: [TUNNEL_MOUNT] }),
        // The binary carries this file capability, and cannot be executed without it.
        securityContext: RESTRICTED_WITH_LOW_PORTS,
        ...probes(
          { port: SERVER_PORT, scheme: 'HTTPS' },
          { live: '/livez?exclude=etcd', ready: '/readyz' },
        ),
      },
    ],
    containers: [
      { ...manager, livenessProbe: liveness(10257) },
      // The syncer binds the pods of shared nodes.
      ...(plan.spec.workers.shared
        ? []
        : [{ ...scheduler, livenessProbe: liveness(10259) }]),
      ...(isTunnelled ? [tunnelServer(plan, images.tunnelServer)] : []),
    ],
  };
}
