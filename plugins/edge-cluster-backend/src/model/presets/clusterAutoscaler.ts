import type { AutoscalerConfig } from '../../config/presetSchema';
import { Access, allow, READ } from './access';
import { CloudProgram, cloudProgram } from './cloudProgram';
import type { Preset, PresetTarget } from './Preset';

const ACCESS: Access = {
  clusterRules: [
    allow('', ['events'], ['create', 'patch']),
    allow('', ['nodes'], [...READ, 'update']),
    allow('', ['pods/eviction'], ['create']),
    allow('', ['pods/status'], ['update']),
    // It simulates the scheduler, so it reads all that the scheduler does.
    allow(
      '',
      [
        'configmaps',
        'namespaces',
        'persistentvolumeclaims',
        'persistentvolumes',
        'pods',
        'replicationcontrollers',
        'services',
      ],
      READ,
    ),
    allow('apps', ['daemonsets', 'replicasets', 'statefulsets'], READ),
    allow('batch', ['cronjobs'], READ),
    allow('batch', ['jobs'], [...READ, 'patch']),
    allow('policy', ['poddisruptionbudgets'], ['list', 'watch']),
    allow(
      'resource.k8s.io',
      ['deviceclasses', 'resourceclaims', 'resourceslices'],
      READ,
    ),
    allow(
      'storage.k8s.io',
      [
        'csidrivers',
        'csinodes',
        'csistoragecapacities',
        'storageclasses',
        'volumeattachments',
      ],
      READ,
    ),
  ],
  // A rule cannot limit `create` to a name.
  systemRules: [
    allow('', ['configmaps'], ['create']),
    {
      ...allow('', ['configmaps'], ['delete', 'update']),
      resourceNames: ['cluster-autoscaler-status'],
    },
    allow('coordination.k8s.io', ['leases'], ['create']),
    {
      ...allow('coordination.k8s.io', ['leases'], ['get', 'update']),
      resourceNames: ['cluster-autoscaler'],
    },
  ],
};

export function clusterAutoscaler(
  config: AutoscalerConfig,
  target: PresetTarget,
): Preset {
  const program: CloudProgram = {
    name: 'cluster-autoscaler',
    kind: 'Deployment',
    ...ACCESS,
    container: {
      command: ['./cluster-autoscaler'],
      args: [
        `--cloud-provider=${config.cloudProvider}`,
        ...config.nodeGroups.map(
          ({ name, min, max }) => `--nodes=${min}:${max}:${name}`,
        ),
      ],
      resources: { requests: { cpu: '100m', memory: '300Mi' } },
    },
    pod: {
      hostNetwork: config.hostNetwork,
      priorityClassName: 'system-cluster-critical',
    },
  };
  return {
    description:
      "Adds and removes devices in the cloud's node groups as pods need them",
    ...cloudProgram(program, config, target),
  };
}
