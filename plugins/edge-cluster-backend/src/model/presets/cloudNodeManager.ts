import { rule } from '../../kube/rbac';
import { CloudProgram } from './cloudProgram';

export const CLOUD_NODE_MANAGER: CloudProgram = {
  name: 'cloud-node-manager',
  description:
    "Gives each device's Node its addresses, zone and type from the cloud",
  kind: 'DaemonSet',
  clusterRules: [
    rule('', 'nodes', 'get list watch patch update'),
    rule('', 'nodes/status', 'patch'),
  ],
  systemRules: [],
  container: {
    command: ['cloud-node-manager'],
    args: ['--node-name=$(NODE_NAME)'],
    resources: { requests: { cpu: '50m', memory: '50Mi' } },
  },
  pod: {
    hostNetwork: true,
    priorityClassName: 'system-node-critical',
    // It initialises the node that it is on, so no taint may keep it off.
    tolerations: [{ operator: 'Exists' }],
  },
};
