import { READ, rule } from '../../kube/rbac';
import { CloudProgram } from './cloudProgram';
import type { PresetTarget } from './Preset';

// A cluster's first node keeps these taints until this very pod has run.
const STARTUP_TAINTS = [
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/network-unavailable',
];

export function cloudControllerManager(target: PresetTarget): CloudProgram {
  return {
    name: 'cloud-controller-manager',
    description:
      "Connects the cluster to its devices' cloud: nodes, routes and load balancers",
    externalCloudProvider: true,
    kind: 'Deployment',
    clusterRules: [
      rule('', 'events', 'create patch update'),
      rule('', 'nodes', '*'),
      rule('', 'nodes/status', 'patch'),
      rule('', 'services services/status', 'get list watch patch update'),
      rule('', 'persistentvolumes', 'get list watch update'),
      rule('', 'endpoints serviceaccounts', 'get list watch create update'),
      rule('', 'secrets', READ),
      rule('coordination.k8s.io', 'leases', 'get create update'),
      rule('discovery.k8s.io', 'endpointslices', READ),
    ],
    systemRules: [
      // The program's HTTPS port checks callers against the CAs in this ConfigMap.
      rule('', 'configmaps', READ, 'extension-apiserver-authentication'),
      // For --use-service-account-credentials.
      rule('', 'serviceaccounts/token', 'create'),
    ],
    container: {
      args: [
        `--cluster-name=${target.clusterName}`,
        `--cluster-cidr=${target.podCidr}`,
      ],
      resources: { requests: { cpu: '100m', memory: '128Mi' } },
    },
    pod: {
      hostNetwork: true,
      priorityClassName: 'system-node-critical',
      tolerations: STARTUP_TAINTS.map(key => ({
        key,
        operator: 'Exists',
        effect: 'NoSchedule',
      })),
    },
  };
}
