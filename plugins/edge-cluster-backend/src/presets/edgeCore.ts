import type { ChartPresetConfig } from '../config/presetSchema';
import type { Preset, PresetTarget } from './Preset';

export function edgeCore(
  {
    repository = { url: 'https://decentralized-cloud.github.io/helm' },
    version = '0.1.4',
  }: ChartPresetConfig,
  { distribution }: PresetTarget,
): Preset {
  return {
    description:
      'edge-core, which labels each node with its public address and location',
    namespace: 'edge-core',
    helm: { repository, chart: 'edge-core', version },
    // The chart passes any type on, but its program, as of 0.1.4, starts only with K3S.
    values: { pod: { edgeClusterType: distribution.toUpperCase() } },
    openValues: ['pod.geolocation.cron.spec'],
  };
}
