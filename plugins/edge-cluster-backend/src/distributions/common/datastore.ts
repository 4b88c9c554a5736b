import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { podName } from '../../model/names';
import type { Identity } from '../../pki/identity';
import type { ClusterPlan, Workload } from '../Distribution';
import {
  commandLine,
  DATA_VOLUME,
  fieldEnvVar,
  filePath,
  probes,
  RESTRICTED,
} from './containers';
import { componentLabels, hostMetadata } from './statefulSet';

export const DEFAULT_DATASTORE_IMAGE = 'registry.k8s.io/etcd:3.6.5-0';

export const CLIENT_PORT = 2379;
export const PEER_PORT = 2380;
const HEALTH_PORT = 2381;
const DATA_DIR = '/var/lib/etcd';
const GIB = 1024 ** 3;
const LARGEST_QUOTA = 8 * GIB;

/** Names without the namespace, so that they hold wherever the data goes, and whatever the pods' addresses. */
function members({ spec }: ClusterPlan): Array<{ name: string; host: string }> {
  return Array.from({ length: spec.servers }, (_, ordinal) => {
    const name = podName('datastore', ordinal);
    return { name, host: `${name}.datastore` };
  });
}

export function datastoreUrls(plan: ClusterPlan): string {
  return members(plan)
    .map(({ host }) => `https://${host}:${CLIENT_PORT}`)
    .join(',');
}

export function datastoreService(plan: ClusterPlan): Manifest {
  return manifest(Kinds.Service, hostMetadata(plan, 'datastore'), {
    spec: {
      clusterIP: 'None',
      // A member resolves its own name before it can turn ready.
      publishNotReadyAddresses: true,
      selector: componentLabels('datastore'),
      ports: [
        { name: 'client', port: CLIENT_PORT, protocol: 'TCP' },
        { name: 'peer', port: PEER_PORT, protocol: 'TCP' },
      ],
    },
  });
}

/** Half of the volume: the write-ahead log and a defragmentation need the rest. */
function quotaBytes({ spec }: ClusterPlan): number {
  const volume = parseQuantity(spec.storage.size ?? '') ?? 2 * GIB;
  return Math.min(Math.floor(volume / 2), LARGEST_QUOTA);
}

export function datastoreWorkload(
  plan: ClusterPlan,
  identity: Identity,
  image: string,
): Workload {
  const tls = {
    'cert-file': filePath('member.crt'),
    'key-file': filePath('member.key'),
    'trusted-ca-file': filePath('ca.crt'),
    'client-cert-auth': true,
  };
  const flags = {
    name: '$(POD_NAME)',
    'data-dir': `${DATA_DIR}/data`,
    'listen-client-urls': `https://0.0.0.0:${CLIENT_PORT}`,
    'listen-peer-urls': `https://0.0.0.0:${PEER_PORT}`,
    'listen-metrics-urls': `http://0.0.0.0:${HEALTH_PORT}`,
    'advertise-client-urls': `https://$(POD_NAME).datastore:${CLIENT_PORT}`,
    'initial-advertise-peer-urls': `https://$(POD_NAME).datastore:${PEER_PORT}`,
    'initial-cluster': members(plan)
      .map(({ name, host }) => `${name}=https://${host}:${PEER_PORT}`)
      .join(','),
    'initial-cluster-token': plan.id,
    'quota-backend-bytes': quotaBytes(plan),
    'snapshot-count': 10_000,
    'max-wals': 2,
    'max-snapshots': 2,
    ...tls,
    ...Object.fromEntries(
      Object.entries(tls).map(([flag, value]) => [`peer-${flag}`, value]),
    ),
  };
  return {
    files: { 'ca.crt': identity.datastoreCa.cert },
    certificates: {
      member: {
        ca: identity.datastoreCa,
        commonName: 'datastore',
        hosts: [
          ...members(plan).map(({ host }) => host),
          'localhost',
          '127.0.0.1',
        ],
      },
    },
    volumes: [],
    containers: [
      {
        name: 'etcd',
        image,
        command: commandLine('/usr/local/bin/etcd', flags),
        env: [fieldEnvVar('POD_NAME', 'metadata.name')],
        resources: plan.profile.resources.datastore,
        securityContext: RESTRICTED,
        volumeMounts: [{ name: DATA_VOLUME, mountPath: DATA_DIR }],
        // A restart mends neither a lost quorum nor a full database.
        ...probes(
          { port: HEALTH_PORT },
          {
            live: '/health?serializable=true&exclude=NOSPACE',
            ready: '/health?exclude=NOSPACE',
          },
        ),
      },
    ],
  };
}
