import type { ChartPresetConfig } from '../../config/presetSchema';
import type { Preset } from './Preset';

const PASSWORD_SECRET = 'portainer-admin';

/** The chart makes Portainer a cluster-admin, and without a password its first visitor sets one. */
export function portainer({
  repository = { url: 'https://portainer.github.io/k8s' },
  version = '239.4.0',
}: ChartPresetConfig): Preset {
  return {
    description: 'Portainer, a web console for the cluster',
    namespace: 'portainer',
    helm: { repository, chart: 'portainer', version },
    values: {
      service: { type: 'ClusterIP' },
      tls: { force: true },
      adminPassword: { existingSecret: PASSWORD_SECRET },
    },
    passwordSecret: {
      name: PASSWORD_SECRET,
      namedBy: 'adminPassword.existingSecret',
    },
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
