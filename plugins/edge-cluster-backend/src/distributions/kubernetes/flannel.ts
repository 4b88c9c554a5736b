import type { V1DaemonSetSpec } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest, type ObjectName } from '../../kube/objects';
import { accountWithRole, rule } from '../../kube/rbac';
import type { TenantPlan } from '../Distribution';
import { directApiEnv, fieldEnvVar } from '../common/containers';
import type { KubernetesImages } from './images';
import {
  ALL_NODES_AT_ONCE,
  hostPath,
  NODE_NETWORK_POD,
  systemPods,
} from '../common/systemPods';

// Written for flannel v0.27.4 (see images.ts). It is no copy of one revision of upstream's kube-flannel.yml.

const NAMESPACE = 'kube-flannel';

/** flannel's default plugin, `bridge`, is not in the workers' image. `ptp` needs an explicit default route. */
const CNI_CONFIG = {
  name: 'flannel',
  cniVersion: '0.3.1',
  plugins: [
    {
      type: 'flannel',
      delegate: { type: 'ptp' },
      ipam: { routes: [{ dst: '0.0.0.0/0' }] },
    },
    { type: 'portmap', capabilities: { portMappings: true } },
  ],
};

// A node turns Ready once it has this config. Pods that came before flannel's subnet file would fail, and wait 15 s for another try.
const INSTALL_CNI_CONFIG = `until [ -f /run/flannel/subnet.env ]; do sleep 0.1; done
cp -f /etc/kube-flannel/cni-conf.json /etc/cni/net.d/10-flannel.conflist`;

function daemonSet(
  { api }: TenantPlan,
  images: KubernetesImages,
): V1DaemonSetSpec {
  const metadata = { labels: { app: 'flannel' } };
  return systemPods(metadata, {
    serviceAccountName: 'flannel',
    ...NODE_NETWORK_POD,
    initContainers: [
      {
        name: 'install-cni-plugin',
        image: images.flannelCni,
        command: ['cp', '-f', '/flannel', '/opt/cni/bin/flannel'],
        volumeMounts: [{ name: 'cni-plugins', mountPath: '/opt/cni/bin' }],
      },
    ],
    containers: [
      {
        name: 'kube-flannel',
        image: images.flannel,
        command: [
          '/opt/bin/flanneld',
          '--ip-masq',
          '--kube-subnet-mgr',
          // Otherwise flannel takes the interface of the default route, whatever the node's address is.
          '--iface=$(NODE_IP)',
        ],
        lifecycle: {
          postStart: {
            exec: { command: ['sh', '-c', INSTALL_CNI_CONFIG] },
          },
        },
        terminationMessagePolicy: 'FallbackToLogsOnError',
        env: [
          fieldEnvVar('POD_NAME', 'metadata.name'),
          fieldEnvVar('POD_NAMESPACE', 'metadata.namespace'),
          fieldEnvVar('NODE_NAME', 'spec.nodeName'),
          fieldEnvVar('NODE_IP', 'status.hostIP'),
          // flannel then need not wait for kube-proxy.
          ...directApiEnv(api),
        ],
        resources: { requests: { cpu: '50m', memory: '50Mi' } },
        securityContext: {
          capabilities: { add: ['NET_ADMIN', 'NET_RAW'] },
        },
        volumeMounts: [
          { name: 'config', mountPath: '/etc/kube-flannel' },
          { name: 'cni-config', mountPath: '/etc/cni/net.d' },
          { name: 'run', mountPath: '/run/flannel' },
          { name: 'xtables-lock', mountPath: '/run/xtables.lock' },
        ],
      },
    ],
    volumes: [
      { name: 'config', configMap: { name: 'kube-flannel-cfg' } },
      hostPath('cni-plugins', '/opt/cni/bin'),
      hostPath('cni-config', '/etc/cni/net.d'),
      hostPath('run', '/run/flannel'),
      hostPath('xtables-lock', '/run/xtables.lock', 'FileOrCreate'),
    ],
  });
}

/** Empty where the profile leaves the pod network to an add-on. */
export function flannel(
  plan: TenantPlan,
  images: KubernetesImages,
): Manifest[] {
  const { podNetwork } = plan.profile;
  if (podNetwork === 'none') {
    return [];
  }
  const named = (name: string): ObjectName => ({ name, namespace: NAMESPACE });
  const network = {
    Network: plan.spec.network.podCidr,
    Backend: {
      Type: podNetwork === 'wireguard-native' ? 'wireguard' : podNetwork,
    },
  };
  return [
    manifest(Kinds.Namespace, {
      name: NAMESPACE,
      labels: { 'pod-security.kubernetes.io/enforce': 'privileged' },
    }),
    ...accountWithRole(named('flannel'), 'flannel', [
      rule('', 'pods', 'get'),
      rule('', 'nodes', 'get list watch'),
      rule('', 'nodes/status', 'patch'),
    ]),
    manifest(Kinds.ConfigMap, named('kube-flannel-cfg'), {
      data: {
        'cni-conf.json': JSON.stringify(CNI_CONFIG),
        'net-conf.json': JSON.stringify(network),
      },
    }),
    manifest(Kinds.DaemonSet, named('kube-flannel-ds'), {
      spec: { ...daemonSet(plan, images), ...ALL_NODES_AT_ONCE },
    }),
  ];
}
