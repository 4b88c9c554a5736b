import type { AutoscalerConfig } from '../../config/presetSchema';
import { READ, rule } from '../../kube/rbac';
import { CloudProgram } from './cloudProgram';

export function clusterAutoscaler(config: AutoscalerConfig): CloudProgram {
  return {
    name: 'cluster-autoscaler',
    description:
      "Adds and removes devices in the cloud's node groups as pods need them",
    kind: 'Deployment',
    clusterRules: [
      rule('', 'events', 'create patch'),
      rule('', 'nodes', 'get list watch update'),
      rule('', 'pods/eviction', 'create'),
      rule('', 'pods/status', 'update'),
      // It simulates the scheduler, so it reads all that the scheduler does.
      rule(
        '',
        'configmaps namespaces persistentvolumeclaims persistentvolumes pods replicationcontrollers services',
        READ,
      ),
      rule('apps', 'daemonsets replicasets statefulsets', READ),
      rule('batch', 'cronjobs', READ),
      rule('batch', 'jobs', 'get list watch patch'),
      rule('policy', 'poddisruptionbudgets', 'list watch'),
      rule(
        'resource.k8s.io',
        'deviceclasses resourceclaims resourceslices',
        READ,
      ),
      rule(
        'storage.k8s.io',
        'csidrivers csinodes csistoragecapacities storageclasses volumeattachments',
        READ,
      ),
    ],
    // A rule cannot limit `create` to a name.
    systemRules: [
      rule('', 'configmaps', 'create'),
      rule('', 'configmaps', 'delete update', 'cluster-autoscaler-status'),
      rule('coordination.k8s.io', 'leases', 'create'),
      rule('coordination.k8s.io', 'leases', 'get update', 'cluster-autoscaler'),
    ],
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
}
