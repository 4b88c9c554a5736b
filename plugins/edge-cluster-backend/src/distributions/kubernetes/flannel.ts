import type { V1DaemonSetSpec } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import type { TenantPlan } from '../Distribution';
import { directApiEnv, fieldEnvVar } from '../common/containers';
import type { KubernetesImages } from './images';

const NAMESPACE = 'kube-flannel';

/** flannel would call `bridge`, which the workers' image lacks. With `ptp` it adds no default route itself. */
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
  const labels = { app: 'flannel' };
  return {
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: {
        serviceAccountName: 'flannel',
        priorityClassName: 'system-node-critical',
        hostNetwork: true,
        nodeSelector: { 'kubernetes.io/os': 'linux' },
        tolerations: [{ operator: 'Exists' }],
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
              // So that it need not wait for kube-proxy.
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
          {
            name: 'cni-plugins',
            hostPath: { path: '/opt/cni/bin', type: 'DirectoryOrCreate' },
          },
          {
            name: 'cni-config',
            hostPath: { path: '/etc/cni/net.d', type: 'DirectoryOrCreate' },
          },
          {
            name: 'run',
            hostPath: { path: '/run/flannel', type: 'DirectoryOrCreate' },
          },
          {
            name: 'xtables-lock',
            hostPath: { path: '/run/xtables.lock', type: 'FileOrCreate' },
          },
        ],
      },
    },
  };
}

/** Nothing where the profile leaves the pod network to an add-on. */
export function flannel(
  plan: TenantPlan,
  images: KubernetesImages,
): Manifest[] {
  const { podNetwork } = plan.profile;
  if (podNetwork === 'none') {
    return [];
  }
  const account = { name: 'flannel', namespace: NAMESPACE };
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
    manifest(Kinds.ServiceAccount, account),
    manifest(
      Kinds.ClusterRole,
      { name: 'flannel' },
      {
        rules: [
          { apiGroups: [''], resources: ['pods'], verbs: ['get'] },
          {
            apiGroups: [''],
            resources: ['nodes'],
            verbs: ['get', 'list', 'watch'],
          },
          { apiGroups: [''], resources: ['nodes/status'], verbs: ['patch'] },
        ],
      },
    ),
    clusterRoleBinding({ name: 'flannel' }, 'flannel', {
      kind: 'ServiceAccount',
      ...account,
    }),
    manifest(
      Kinds.ConfigMap,
      { name: 'kube-flannel-cfg', namespace: NAMESPACE },
      {
        data: {
          'cni-conf.json': JSON.stringify(CNI_CONFIG),
          'net-conf.json': JSON.stringify(network),
        },
      },
    ),
    manifest(
      Kinds.DaemonSet,
      { name: 'kube-flannel-ds', namespace: NAMESPACE },
      { spec: daemonSet(plan, images) },
    ),
  ];
}
