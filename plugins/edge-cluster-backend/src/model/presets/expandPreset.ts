import type { PresetConfig } from '../../config/presetSchema';
import { edgeCore, portainer } from './chartPresets';
import { cloudControllerManager } from './cloudControllerManager';
import { CLOUD_NODE_MANAGER } from './cloudNodeManager';
import { cloudProgram } from './cloudProgram';
import { clusterAutoscaler } from './clusterAutoscaler';
import type { Preset, PresetTarget } from './Preset';

/** Whether the preset runs a cloud's program, which manages the machines of a cluster's own nodes. */
export function isCloudPreset(config: PresetConfig | undefined): boolean {
  return config !== undefined && 'image' in config;
}

export function expandPreset(
  config: PresetConfig,
  target: PresetTarget,
): Preset {
  switch (config.name) {
    case 'portainer':
      return portainer(config);
    case 'edge-core':
      return edgeCore(config);
    case 'cloud-controller-manager':
      return cloudProgram(cloudControllerManager(target), config, target);
    case 'cloud-node-manager':
      return cloudProgram(CLOUD_NODE_MANAGER, config, target);
    default:
      return cloudProgram(clusterAutoscaler(config), config, target);
  }
}
