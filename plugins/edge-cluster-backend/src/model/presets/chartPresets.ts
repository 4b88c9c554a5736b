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
