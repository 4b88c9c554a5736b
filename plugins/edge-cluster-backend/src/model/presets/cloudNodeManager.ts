import type { CloudProgramConfig } from '../../config/presetSchema';
import { rule } from '../../kube/rbac';
import { CloudProgram, cloudProgram } from './cloudProgram';
import type { Preset, PresetTarget } from './Preset';

const PROGRAM: CloudProgram = {
  name: 'cloud-node-manager',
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

export function cloudNodeManager(
  config: CloudProgramConfig,
  target: PresetTarget,
): Preset {
  return {
    description:
      "Gives each device's Node its addresses, zone and type from the cloud",
    ...cloudProgram(PROGRAM, config, target),
  };
}
