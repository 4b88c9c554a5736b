import type { ChartPresetConfig } from '../config/presetSchema';
import type { Preset } from './Preset';

export function portainer({
  repository = { url: 'https://portainer.github.io/k8s' },
  version = '239.4.0',
}: ChartPresetConfig): Preset {
  return {
    description: 'Portainer, a web console for the cluster',
    namespace: 'portainer',
    helm: { repository, chart: 'portainer', version },
    values: { service: { type: 'LoadBalancer' } },
    openValues: [
      'adminPassword.existingSecret',
      'persistence.enabled',
      'persistence.size',
      'persistence.storageClass',
      'service.type',
      'tls.existingSecret',
      'tls.force',
    ],
  };
}
