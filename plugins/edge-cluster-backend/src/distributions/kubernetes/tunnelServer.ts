import type { V1Container, V1HostAlias } from '@kubernetes/client-node';
import { podName, TUNNEL_PORT } from '../../model/names';
import type { TenantPlan } from '../Distribution';
import {
  commandLine,
  envVars,
  filePath,
  type Flags,
  LIVENESS_TIMING,
  RESTRICTED,
  runtimeEnv,
} from '../common/containers';
import { resourcesOf } from '../common/resources';
import { AGENT, TUNNEL_USER } from './tunnelAgent';

/** The folder with the socket between an API server and its tunnel server. */
export const TUNNEL_MOUNT = { name: 'tunnel', mountPath: '/run/tunnel' };

const SOCKET = `${TUNNEL_MOUNT.mountPath}/socket`;
const HEALTH_PORT = 8092;

/** The flags that send an API server's calls to kubelets, webhooks and aggregated APIs through the tunnel. */
export const TUNNEL_FLAGS: Flags = {
  'egress-selector-config-file': filePath('egress.json'),
  // Sites share LAN addresses, so only a name tells nodes apart.
  'kubelet-preferred-address-types': 'Hostname',
  // An agent can announce any name. A certificate from the server CA would let a node pose as the API.
  'kubelet-certificate-authority': filePath('client-ca.crt'),
  // A pod's address tells which node has the pod, and a Service's does not.
  'enable-aggregator-routing': true,
};

/** `nodes/proxy` refuses a node whose name the API server cannot resolve, although it then dials the name through the tunnel. */
export const WORKER_ALIASES: V1HostAlias[] = [
  {
    ip: '192.0.2.1',
    hostnames: Array.from({ length: 100 }, (_, ordinal) =>
      podName('worker', ordinal),
    ),
  },
];

export const EGRESS_CONFIG = JSON.stringify({
  apiVersion: 'apiserver.k8s.io/v1beta1',
  kind: 'EgressSelectorConfiguration',
  egressSelections: [
    {
      name: 'cluster',
      connection: {
        // With gRPC, a stopping tunnel server waits for the API server's connections, and the API server stops last.
        proxyProtocol: 'HTTPConnect',
        transport: { uds: { udsName: SOCKET } },
      },
    },
  ],
});

/** Konnectivity's server. It has no readiness probe, since an API must serve before any node has joined. */
export function tunnelServer(plan: TenantPlan, image: string): V1Container {
  const { profile, spec } = plan;
  const resources = resourcesOf(plan, 'tunnel');
  return {
    name: 'konnectivity-server',
    image,
    command: commandLine('/proxy-server', {
      mode: 'http-connect',
      'uds-name': SOCKET,
      'server-port': 0,
      'agent-port': TUNNEL_PORT,
      'health-port': HEALTH_PORT,
      'cluster-cert': filePath('serving.crt'),
      'cluster-key': filePath('serving.key'),
      // An agent dials the one Service again until it has met this many servers.
      'server-count': spec.servers,
      'proxy-strategies': 'destHost,defaultRoute',
      // The server prefers a node's oldest connection, and drops a silent one 20 s after this.
      'keepalive-time': '5s',
      'agent-namespace': AGENT.namespace,
      'agent-service-account': AGENT.name,
      'authentication-audience': TUNNEL_USER,
      kubeconfig: filePath('tunnel.kubeconfig'),
      // After a restart, the tokens of all agents are reviewed at once.
      'kubeconfig-qps': 100,
      'kubeconfig-burst': 200,
      // The default logs each call, and each address of each agent.
      v: 0,
    }),
    env: envVars({ ...runtimeEnv(profile, resources), ...profile.serverEnv }),
    ports: [{ name: 'tunnel', containerPort: TUNNEL_PORT, protocol: 'TCP' }],
    resources,
    securityContext: RESTRICTED,
    volumeMounts: [TUNNEL_MOUNT],
    livenessProbe: {
      httpGet: { port: HEALTH_PORT, path: '/healthz' },
      ...LIVENESS_TIMING,
    },
  };
}
