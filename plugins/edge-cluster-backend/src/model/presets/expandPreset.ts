import type { PresetConfig } from '../../config/presetSchema';
import { cloudControllerManager } from './cloudControllerManager';
import { cloudNodeManager } from './cloudNodeManager';
import { clusterAutoscaler } from './clusterAutoscaler';
import { edgeCore } from './edgeCore';
import { portainer } from './portainer';
import type { Preset, PresetTarget } from './Preset';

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
      return cloudControllerManager(config, target);
    case 'cloud-node-manager':
      return cloudNodeManager(config, target);
    default:
      return clusterAutoscaler(config, target);
  }
}
