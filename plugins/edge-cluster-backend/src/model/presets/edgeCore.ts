import type { ChartPresetConfig } from '../../config/presetSchema';
import type { Preset } from './Preset';

export function edgeCore({
  repository = { url: 'https://decentralized-cloud.github.io/helm' },
  version = '0.1.4',
}: ChartPresetConfig): Preset {
  return {
    description:
      'edge-core, which labels each node with its public address and location',
    namespace: 'edge-core',
    helm: { repository, chart: 'edge-core', version },
    // The program, as of 0.1.4, starts only with K3S, and uses the type for nothing else.
    values: { pod: { edgeClusterType: 'K3S' } },
    openValues: ['pod.geolocation.cron.spec'],
  };
}
