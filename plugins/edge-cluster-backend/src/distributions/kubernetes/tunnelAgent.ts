import type { V1DaemonSetSpec, V1Volume } from '@kubernetes/client-node';
import { Kinds, type Manifest, manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import type { HostPort } from '../../util/addresses';
import { shellWord } from '../../util/shell';
import type { TenantPlan } from '../Distribution';
import {
  commandLine,
  emptyDirs,
  fieldEnvVar,
  RESTRICTED,
} from '../common/containers';
import { hostPath, NODE_NETWORK_POD, systemPods } from '../common/systemPods';
import type { KubernetesImages } from './images';
import { SET_UP_KUBELET } from './kubeletSetUp';

export const AGENT = { name: 'konnectivity-agent', namespace: 'kube-system' };
export const AGENT_CONTAINER = 'agent';
export const AGENT_SELECTOR = `k8s-app=${AGENT.name}`;
/** The tunnel server's user in the cluster, and the audience of agents' tokens. */
export const TUNNEL_USER = 'system:konnectivity-server';

const AGENT_UID = 65532;
const ACCOUNT_DIR = '/var/run/secrets/tunnel';
const SHELL_DIRS = ['bin', 'lib', 'lib64'];

/** The agent's image has no shell, so it borrows BusyBox. The agent dials its kubelet by the node's name, which no DNS need know. */
const PREPARE = `cp -f /bin/busybox /out/bin
for applet in sh grep sed seq sleep; do ln -sf busybox /out/bin/$applet; done
for dir in lib lib64; do [ ! -d /$dir ] || cp -RLf /$dir/. /out/$dir; done
echo "127.0.0.1 $NODE_NAME" > /out/etc/hosts
timeout 60 nsenter -t 1 -m -- sh -c ${shellWord(SET_UP_KUBELET)} ||
  echo 'Could not set up the kubelet. Set serverTLSBootstrap to true in its config, and restart it.'`;

/**
 * Runs the agent, and starts it anew in two cases:
 * - The node has got its pod range. A server routes by exact address, so the agent announces each address of that /24.
 * - Its packets go unanswered, as after a router has forgotten the connection. The agent alone takes over 30 s to notice.
 */
function superviseScript({ port }: HostPort): string {
  const hexPort = port.toString(16).toUpperCase().padStart(4, '0');
  // In /proc/net/tcp: the remote port, the state ESTABLISHED, two other fields, five or more retransmissions, and the user.
  const unanswered = `:${hexPort} 01 [^ ]+ [^ ]+ 0000000[5-9A-F] +${AGENT_UID} `;
  return `trap 'kill -9 $agent; exit 0' TERM INT
pod_range() {
  sed -n 's/^FLANNEL_SUBNET=\\(.*\\)\\..*/\\1/p' /run/flannel/subnet.env 2> /dev/null
}
while true; do
  range=$(pod_range)
  names="host=$NODE_NAME&ipv4=$NODE_IP&default-route=$TAKES_ANY_ADDRESS"
  pause=0.5
  if [ -n "$range" ]; then
    for last in $(seq 254); do names="$names&ipv4=$range.$last"; done
  fi
  if [ -n "$range" ] || $TAKES_ANY_ADDRESS; then pause=3; fi
  "$@" --agent-identifiers="$names" &
  agent=$!
  while [ "$(pod_range)" = "$range" ] && ! grep -qE '${unanswered}' /proc/net/tcp; do
    sleep $pause & wait $!
    kill -0 $agent || exit 1
  done
  kill -9 $agent
  wait $agent
done`;
}

/** The token ends with its pod, and so with a retired device. Its long life lets a device reconnect at once after days offline. */
const ACCOUNT_VOLUME: V1Volume = {
  name: 'account',
  projected: {
    sources: [
      {
        serviceAccountToken: {
          path: 'token',
          audience: TUNNEL_USER,
          expirationSeconds: 30 * 86_400,
        },
      },
      { configMap: { name: 'kube-root-ca.crt' } },
    ],
  },
};

function daemonSet(
  { profile }: TenantPlan,
  server: HostPort,
  images: KubernetesImages,
): V1DaemonSetSpec {
  const nodeName = fieldEnvVar('NODE_NAME', 'spec.nodeName');
  const pods = systemPods(
    { labels: { 'k8s-app': AGENT.name } },
    {
      ...NODE_NETWORK_POD,
      serviceAccountName: AGENT.name,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      dnsPolicy: 'Default',
      hostPID: true,
      initContainers: [
        {
          name: 'prepare',
          image: images.busybox,
          command: ['sh', '-ec', PREPARE],
          env: [nodeName],
          securityContext: { privileged: true, runAsUser: 0 },
          terminationMessagePolicy: 'FallbackToLogsOnError',
          volumeMounts: [...SHELL_DIRS, 'etc'].map(name => ({
            name,
            mountPath: `/out/${name}`,
          })),
        },
      ],
      containers: [
        {
          name: AGENT_CONTAINER,
          image: images.tunnelAgent,
          command: ['/bin/sh', '-c', superviseScript(server), 'sh'],
          args: commandLine('/proxy-agent', {
            'proxy-server-host': server.host,
            'proxy-server-port': server.port,
            'ca-cert': `${ACCOUNT_DIR}/ca.crt`,
            'service-account-token-path': `${ACCOUNT_DIR}/token`,
            'health-server-host': '127.0.0.1',
            // gRPC's least. The server's own pings keep a healthy connection from being idle this long.
            'keepalive-time': '10s',
            'sync-interval': '500ms',
            'sync-interval-cap': '3s',
            // The default logs each packet.
            v: 2,
          }),
          env: [
            nodeName,
            fieldEnvVar('NODE_IP', 'status.hostIP'),
            // An add-on's pod network has ranges of its own, so there any agent may be asked for any pod.
            {
              name: 'TAKES_ANY_ADDRESS',
              value: String(profile.podNetwork === 'none'),
            },
          ],
          securityContext: { ...RESTRICTED, runAsUser: AGENT_UID },
          terminationMessagePolicy: 'FallbackToLogsOnError',
          volumeMounts: [
            ...SHELL_DIRS.map(name => ({ name, mountPath: `/${name}` })),
            { name: 'etc', mountPath: '/etc/hosts', subPath: 'hosts' },
            { name: 'flannel', mountPath: '/run/flannel' },
            { name: ACCOUNT_VOLUME.name, mountPath: ACCOUNT_DIR },
          ].map(mount => ({ ...mount, readOnly: true })),
        },
      ],
      volumes: [
        ...emptyDirs(...SHELL_DIRS, 'etc'),
        hostPath('flannel', '/run/flannel'),
        ACCOUNT_VOLUME,
      ],
    },
  );
  return {
    ...pods,
    // An old agent stays until its successor runs, which a webhook may have to admit. An offline device holds up no other.
    updateStrategy: {
      type: 'RollingUpdate',
      rollingUpdate: { maxSurge: '100%', maxUnavailable: 0 },
    },
  };
}

/** Konnectivity's agent on each node, and the right of its server to review their tokens. */
export function tunnelAgent(
  plan: TenantPlan,
  images: KubernetesImages,
): Manifest[] {
  const { tunnel } = plan.api;
  if (!tunnel) {
    return [];
  }
  return [
    manifest(Kinds.ServiceAccount, AGENT),
    clusterRoleBinding(
      { name: 'edge-cluster:konnectivity-server' },
      'system:auth-delegator',
      { kind: 'User', name: TUNNEL_USER },
    ),
    manifest(Kinds.DaemonSet, AGENT, {
      spec: daemonSet(plan, tunnel.advertised, images),
    }),
  ];
}
