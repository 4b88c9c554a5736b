import { Kinds, Manifest, manifest } from '../../kube/objects';
import { secretManifest } from '../../kube/secrets';
import { MAX_SERVERS, podName } from '../../model/names';
import type { Identity } from '../../pki/identity';
import type { ClusterPlan, Workload } from '../Distribution';
import {
  commandLine,
  envVars,
  fieldEnvVar,
  filePath,
  probes,
  RESTRICTED,
  runtimeEnv,
} from './containers';
import { plannedQuota, resourcesOf } from './resources';
import { componentLabels, hostMetadata } from './statefulSet';

export const DEFAULT_DATASTORE_IMAGE = 'registry.k8s.io/etcd:3.6.16-0';

export const CLIENT_PORT = 2379;
export const PEER_PORT = 2380;
const HEALTH_PORT = 2381;
export const DATA_DIR = '/var/lib/etcd';

const ADMISSION_SECRET = 'datastore-admission';

/** etcd's last log message when it has no data and has not been admitted. */
export const NOT_ADMITTED = "couldn't find local name";

/** A member's host name. It omits the namespace, so that it stays valid after a restore or a move. */
export function memberHost(ordinal: number): string {
  return `${podName('datastore', ordinal)}.datastore`;
}

export function peerUrl(ordinal: number): string {
  return `https://${memberHost(ordinal)}:${PEER_PORT}`;
}

export function memberHosts(count: number): string[] {
  return Array.from({ length: count }, (_, ordinal) => memberHost(ordinal));
}

export function datastoreUrls({ spec }: ClusterPlan): string {
  return memberHosts(spec.servers)
    .map(host => `https://${host}:${CLIENT_PORT}`)
    .join(',');
}

/**
 * Says which member may start without data: the first of a new cluster, none, or a joining member.
 * A member with an empty volume would otherwise start a new cluster, or vote without its Raft log.
 * etcd reads this Secret only when it has no data, so a change restarts nothing.
 */
export function admission(
  plan: ClusterPlan,
  who: 'founder' | 'nobody' | { joiner: number; members: number[] },
): Manifest {
  const { joiner, members } =
    typeof who === 'object'
      ? who
      : { joiner: who === 'founder' ? 0 : undefined, members: [0] };
  // etcd matches peers by their URLs, and a pod starts only if it finds its own name.
  const peers = members.map(n => {
    const name = n === joiner ? podName('datastore', n) : `peer-${n}`;
    return `${name}=${peerUrl(n)}`;
  });
  return secretManifest(hostMetadata(plan, ADMISSION_SECRET), {
    ETCD_INITIAL_CLUSTER_STATE: who === 'founder' ? 'new' : 'existing',
    ETCD_INITIAL_CLUSTER: peers.join(','),
  });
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

export function datastoreWorkload(
  plan: ClusterPlan,
  identity: Identity,
  image: string,
  quota: number = plannedQuota(plan),
): Workload {
  const resources = resourcesOf(plan, 'datastore', { quota });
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
    'initial-cluster-token': plan.id,
    'quota-backend-bytes': quota,
    'snapshot-count': 10_000,
    'max-wals': 2,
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
        // Peers check a caller's address against these, so they cover members still to come.
        hosts: [...memberHosts(MAX_SERVERS), 'localhost', '127.0.0.1'],
      },
    },
    reloadsCertificates: true,
    volumes: [],
    containers: [
      {
        name: 'etcd',
        image,
        command: commandLine('/usr/local/bin/etcd', flags),
        env: [
          ...envVars(runtimeEnv(plan.profile, resources)),
          // etcd builds each list in memory, so this limits the concurrent lists of one resource.
          // It is a variable, since an etcd that lacks the flag would refuse to start.
          ...envVars({ ETCD_MAX_CONCURRENT_STREAMS: '8' }),
          fieldEnvVar('POD_NAME', 'metadata.name'),
        ],
        envFrom: [{ secretRef: { name: ADMISSION_SECRET } }],
        resources,
        securityContext: RESTRICTED,
        volumeMounts: [{ name: plan.dataVolume, mountPath: DATA_DIR }],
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
