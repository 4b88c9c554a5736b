import type { CloudProgramConfig } from '../../config/presetSchema';
import { rule } from '../../kube/rbac';
import { Access, READ } from './access';
import { CloudProgram, cloudProgram } from './cloudProgram';
import type { Preset, PresetTarget } from './Preset';

const ACCESS: Access = {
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
    {
      ...rule('', 'configmaps', READ),
      resourceNames: ['extension-apiserver-authentication'],
    },
    // For --use-service-account-credentials.
    rule('', 'serviceaccounts/token', 'create'),
  ],
};

// A cluster's first node keeps these taints until this very pod has run.
const STARTUP_TAINTS = [
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/network-unavailable',
];

export function cloudControllerManager(
  config: CloudProgramConfig,
  target: PresetTarget,
): Preset {
  const program: CloudProgram = {
    name: 'cloud-controller-manager',
    kind: 'Deployment',
    ...ACCESS,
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
  return {
    description:
      "Connects the cluster to its devices' cloud: nodes, routes and load balancers",
    externalCloudProvider: true,
    ...cloudProgram(program, config, target),
  };
}
