import type { V1PodSpec, V1PodTemplateSpec } from '@kubernetes/client-node';
import { presetSchema } from '../../../config/presetSchema';
import { expandPreset } from '../expandPreset';
import type { Preset, PresetTarget } from '../Preset';

const TARGET: PresetTarget = {
  clusterName: 'store-042',
  distribution: 'k3s',
  podCidr: '10.52.0.0/16',
};

/** From config as it is written to what is installed. */
export function expand(config: object, target?: Partial<PresetTarget>): Preset {
  return expandPreset(presetSchema.parse(config), { ...TARGET, ...target });
}

export function objectOf(
  preset: Preset,
  ...kinds: string[]
): Record<string, unknown> | undefined {
  return preset.objects?.find(({ kind }) => kinds.includes(String(kind)));
}

export function templateOf(
  preset: Preset,
): V1PodTemplateSpec & { spec: V1PodSpec } {
  const workload = objectOf(preset, 'Deployment', 'DaemonSet') as {
    spec: { template: { spec: V1PodSpec } };
  };
  return workload.spec.template;
}
