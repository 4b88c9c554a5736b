import { readDevEnv } from '@edge-cluster/dev';
import { keysOf } from '../backups/storedFiles';
import {
  admin,
  bodyOf,
  CLUSTER_TIMEOUT_MS,
  type Entity,
  eventually,
  hostKubectlOn,
  requestBackstage,
} from '../harness';

interface HostObject {
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    uid: string;
    annotations?: Record<string, string>;
  };
  spec: {
    claimRef?: { uid: string };
    volumes?: Array<{ persistentVolumeClaim?: { claimName: string } }>;
  };
}

const PART = /^(datastore|server|worker|syncer)-\d+$/;

async function orphansOn(host: string): Promise<string[]> {
  const { items } = await hostKubectlOn(host).json<{ items: HostObject[] }>([
    'get',
    'edgeclusters,namespaces,pods,persistentvolumeclaims,persistentvolumes',
    '--all-namespaces',
  ]);
  const uids = new Set(items.map(({ metadata }) => metadata.uid));
  const namespaces = items
    .filter(({ kind }) => kind === 'Namespace')
    .map(({ metadata }) => metadata.name);
  const mounted = items.flatMap(({ metadata, spec }) =>
    (spec.volumes ?? []).map(
      ({ persistentVolumeClaim }) =>
        `${metadata.namespace}/${persistentVolumeClaim?.claimName}`,
    ),
  );
  const isOrphan = ({ kind, metadata, spec }: HostObject): boolean => {
    const { name, namespace = '', annotations = {} } = metadata;
    if (kind === 'PersistentVolume') {
      return !uids.has(String(spec.claimRef?.uid));
    }
    if (kind === 'Namespace') {
      const owner = annotations['edgecluster.dev/owner-uid'];
      const first = annotations['edgecluster.dev/pods-of'];
      return (
        name.startsWith('ec-') &&
        !uids.has(owner) &&
        !namespaces.includes(first)
      );
    }
    if (!namespace.startsWith('ec-') || namespace.endsWith('-pods')) {
      return false;
    }
    // A cluster that sleeps has volumes and no pod.
    const isAwake = mounted.some(claim => claim.startsWith(`${namespace}/`));
    return kind === 'Pod'
      ? !PART.test(name) && !name.startsWith('helm-')
      : isAwake && !mounted.includes(`${namespace}/${name}`);
  };
  return items
    .filter(isOrphan)
    .map(
      ({ kind, metadata: { namespace = '', name } }) =>
        `${host}: ${kind} ${namespace}/${name}`,
    );
}

async function entitiesWithoutCluster(): Promise<string[]> {
  const path =
    '/catalog/entities?filter=kind=resource,spec.type=kubernetes-cluster';
  const entities = bodyOf(
    await requestBackstage<Entity[]>('admin', 'GET', path),
  );
  const { items } = await admin.listClusters();
  return entities
    .map(({ metadata }) => metadata.name)
    .filter(name => !items.some(cluster => cluster.name === name));
}

/** Every namespace, pod, volume and entity belongs to a cluster. For tests that run alone. */
export function expectNoOrphans(): Promise<void> {
  return eventually(
    async () => {
      const found = await Promise.all([
        ...Object.keys(readDevEnv().hosts).map(orphansOn),
        entitiesWithoutCluster(),
      ]);
      expect(found.flat()).toEqual([]);
    },
    { timeoutMs: CLUSTER_TIMEOUT_MS, intervalMs: 1_000 },
  );
}

/** The store holds one snapshot for each of the cluster's backups, and no other. */
export async function expectNoStraySnapshots(clusterId: string): Promise<void> {
  const keys = await keysOf(clusterId);
  const backupsWith = (ending: RegExp): unknown[] =>
    keys
      .filter(key => ending.test(key))
      .map(key => /\w+-\d{14}-\w+/.exec(key)?.[0]);
  expect(backupsWith(/\.snapshot$/)).toEqual(backupsWith(/-\d{14}-.*\.json$/));
}
