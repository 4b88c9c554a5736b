import type { Entity } from '@backstage/catalog-model';
import {
  CLUSTER_ANNOTATION,
  type Capacity,
  type Cluster,
  type ClusterPermissions,
  type ClusterStatus,
  type Condition,
  type EventRow,
  type JoinToken,
  type KubeconfigGrant,
  type NodeRow,
  type Options,
  type Page,
  type PodRow,
  type ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

const createdAt = '2026-01-01T00:00:00Z';

export const plainEntity: Entity = {
  apiVersion: 'backstage.io/v1alpha1',
  kind: 'Component',
  metadata: { name: 'tills' },
};

export const entity: Entity = {
  ...plainEntity,
  metadata: {
    name: 'tills',
    annotations: { [CLUSTER_ANNOTATION]: 'store-042' },
  },
};

export function cluster(status: Partial<ClusterStatus> = {}): Cluster {
  return {
    name: 'store-042',
    id: 'k4x9q2',
    entityRef: 'resource:default/store-042',
    createdAt,
    generation: 1,
    etag: '"k4x9q2-1"',
    owner: 'group:default/retail',
    host: 'north',
    distribution: 'k3s',
    version: 'v1.34.10+k3s1',
    profile: 'small',
    servers: 1,
    workers: { count: 2 },
    storage: { size: '2Gi' },
    exposure: { type: 'LoadBalancer' },
    network: { podCidr: '10.52.0.0/16', serviceCidr: '10.53.0.0/16' },
    sleeping: false,
    deletionProtection: false,
    status: {
      phase: 'Ready',
      message: '',
      observedGeneration: 1,
      endpoint: 'https://192.0.2.10:6443',
      namespace: 'ec-k4x9q2',
      conditions: [],
      workers: { desired: 2, ready: 2 },
      apiFirstUpAt: createdAt,
      ...status,
    },
  };
}

export function sleepingCluster(status: Partial<ClusterStatus> = {}): Cluster {
  return {
    ...cluster({
      phase: 'Sleeping',
      message: 'It sleeps',
      servers: { desired: 0, ready: 0 },
      workers: { desired: 2, ready: 0 },
      ...status,
    }),
    sleeping: true,
  };
}

export function condition(
  type: string,
  status: Condition['status'],
  message = '',
): Condition {
  return {
    type,
    status,
    reason: 'Test',
    message,
    lastTransitionTime: createdAt,
    observedGeneration: 1,
  };
}

/** The time this long after the cluster's creation. */
export function secondsIn(seconds: number): string {
  return new Date(Date.parse(createdAt) + seconds * 1000).toISOString();
}

export const capacity: Capacity = {
  cpu: { allocatable: 4, requested: 0.1 + 0.2 },
  memory: { allocatable: 8 * 2 ** 30, requested: 9 * 2 ** 30 },
  pods: { allocatable: 220, requested: 11 },
};

export const stranger: ClusterPermissions = {
  inspect: false,
  update: false,
  delete: false,
  join: false,
  deploy: false,
  backup: false,
  restore: false,
  move: false,
  rotate: false,
  listBackups: false,
  deleteBackup: false,
  clone: false,
  kubeconfigs: [],
  oidc: false,
};

export const viewer: ClusterPermissions = {
  ...stranger,
  inspect: true,
  kubeconfigs: [{ role: 'view' }],
};

export const editor: ClusterPermissions = {
  ...viewer,
  namespaces: ['shop', 'tills'],
  kubeconfigs: [
    { role: 'edit', namespaces: ['shop', 'tills'] },
    { role: 'view', namespaces: ['shop', 'tills'] },
  ],
};

export const owner: ClusterPermissions = {
  inspect: true,
  update: true,
  delete: true,
  join: true,
  deploy: true,
  backup: true,
  restore: true,
  move: true,
  rotate: true,
  listBackups: true,
  deleteBackup: true,
  clone: true,
  kubeconfigs: [{ role: 'admin' }, { role: 'edit' }, { role: 'view' }],
  oidc: false,
};

export const grant: KubeconfigGrant = {
  id: 'g1',
  issuedTo: 'user:default/kim',
  role: 'admin',
  createdAt,
  expiresAt: '2031-06-15T12:00:00Z',
};

export const change: EventRow = {
  name: 'change-1',
  source: 'change',
  type: 'Normal',
  reason: 'Updated',
  message: 'user:default/kim changed workers to 2',
  object: 'EdgeCluster/store-042',
  actor: 'user:default/kim',
  count: 1,
  lastSeenAt: createdAt,
};

export const options: Options = {
  hosts: [],
  versions: [],
  profiles: [],
  addons: [],
  chartRepositories: [],
  backups: true,
  limits: {
    defaultJoinTokenTtl: '1h',
    maxJoinTokenTtl: '1d',
    maxRestrictedJoinTokenTtl: '365d',
    maxWorkers: 3,
    maxStorageSize: '10Gi',
    defaultKubeconfigTtl: '8h',
    maxKubeconfigTtl: '2d',
  },
};

export const node: NodeRow = {
  name: 'worker-0',
  createdAt,
  status: 'Ready,SchedulingDisabled',
  ready: true,
  type: 'worker',
  roles: [],
  version: 'v1.34.10',
  internalIp: '192.0.2.21',
  osImage: 'Debian 12',
  architecture: 'arm64',
};

export const joinToken: JoinToken = {
  maxUses: 1,
  uses: 0,
  requireApproval: false,
  id: 'abc123',
  description: 'Tills',
  createdBy: 'user:default/kim',
  createdAt,
  expiresAt: '2031-06-15T12:00:00Z',
};

export function pod(name: string, fields: Partial<PodRow> = {}): PodRow {
  return {
    name,
    namespace: 'default',
    createdAt,
    status: 'Running',
    ready: '1/1',
    restarts: 0,
    ...fields,
  };
}

export const service: ServiceRow = {
  name: 'checkout',
  namespace: 'shop',
  createdAt,
  type: 'NodePort',
  clusterIp: '10.53.0.7',
  externalAddresses: [],
  ports: [
    { protocol: 'TCP', port: 80, nodePort: 30080 },
    { protocol: 'UDP', port: 53 },
  ],
};

export function page<Row>(
  items: Row[],
  totalItems = items.length,
  nextCursor?: string,
): Page<Row> {
  return { items, totalItems, pageInfo: { nextCursor } };
}
