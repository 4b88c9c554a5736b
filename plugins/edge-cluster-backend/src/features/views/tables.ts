import {
  EventRow,
  NodeRow,
  type ObjectCondition,
  PodRow,
  ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { Kinds } from '../../kube/objects';
import { isWorkerNode, WORKER_NODE_LABEL } from '../../model/names';
import {
  clipped,
  listOf,
  optionalTime,
  quantity,
  timestamp,
} from '../../util/untrusted';
import { TableRow, tableSource } from '../../tenant/readTable';

const MAX_PORTS = 100;
const MAX_CONDITIONS = 50;
export const MAX_MESSAGE_LENGTH = 1024;

export const word = clipped(128);
export const metadata = z.object({
  name: clipped(),
  namespace: clipped(63).default(''),
  creationTimestamp: timestamp,
});
/** A node's or a pod's conditions, as the API shows them. */
export const conditionsSchema: z.ZodType<ObjectCondition[]> = listOf(
  z
    .object({
      type: word,
      status: word,
      reason: word.optional(),
      message: clipped(MAX_MESSAGE_LENGTH).optional(),
      lastTransitionTime: optionalTime,
    })
    .transform(({ lastTransitionTime: since, ...rest }) => ({
      ...rest,
      since,
    })),
  MAX_CONDITIONS,
);
const portSchema = z.object({
  name: word.optional(),
  protocol: word,
  port: z.int(),
  targetPort: z.union([z.int(), word]).optional(),
  nodePort: z.int().optional(),
});

export const nodeSchema = z.object({
  metadata: metadata.extend({
    labels: z.object({ [WORKER_NODE_LABEL]: word.optional() }).nullish(),
  }),
  status: z
    .object({
      nodeInfo: z.object({ architecture: word.optional() }).optional(),
      capacity: z
        .object({ cpu: quantity, memory: quantity, pods: quantity })
        .optional(),
      allocatable: z.object({ cpu: quantity, memory: quantity }).optional(),
      conditions: listOf(
        z.object({ type: word, lastHeartbeatTime: optionalTime }),
        MAX_CONDITIONS,
      ),
    })
    .optional(),
});

function isReady(status: string | undefined): boolean {
  return status?.split(',').includes('Ready') ?? false;
}

export function toNodeRow({
  cell,
  object,
}: TableRow<z.infer<typeof nodeSchema>>): NodeRow {
  const { nodeInfo, capacity, allocatable, conditions } = object.status ?? {};
  const isWorker = isWorkerNode(object.metadata);
  // A worker's capacity is that of the host's node.
  const size = isWorker ? allocatable : capacity;
  return {
    name: object.metadata.name,
    createdAt: object.metadata.creationTimestamp,
    status: cell('Status') ?? 'Unknown',
    ready: isReady(cell('Status')),
    type: isWorker ? 'worker' : 'device',
    roles: cell('Roles')?.split(',') ?? [],
    version: cell('Version') ?? '',
    internalIp: cell('Internal-IP'),
    osImage: cell('OS-Image'),
    architecture: nodeInfo?.architecture || undefined,
    cpu: size?.cpu,
    memory: size?.memory,
    maxPods: Number.isSafeInteger(capacity?.pods) ? capacity?.pods : undefined,
    lastSeenAt: conditions?.find(({ type }) => type === 'Ready')
      ?.lastHeartbeatTime,
  };
}

export const NODE_TABLE = tableSource({
  type: Kinds.Node,
  include: 'Object',
  objectSchema: nodeSchema,
  toRow: toNodeRow,
});

export function toPodRow({
  cell,
  isCompleted,
  object,
}: TableRow<{ metadata: z.infer<typeof metadata> }>): PodRow {
  const status = cell('Status') ?? 'Unknown';
  const ready = cell('Ready') ?? '0/0';
  // The cell reads like "3 (5m ago)".
  const restarts = Number(/^\d{1,10}/.exec(cell('Restarts') ?? '') ?? 0);
  const [readyContainers, containers] = ready.split('/');
  const isEnding = isCompleted || status === 'Terminating';
  const restarting =
    restarts > 0 && readyContainers !== containers && !isEnding;
  return {
    name: object.metadata.name,
    namespace: object.metadata.namespace,
    createdAt: object.metadata.creationTimestamp,
    status,
    ready,
    restarts,
    ...(restarting && { restarting }),
    node: cell('Node'),
    ip: cell('IP'),
  };
}

export const POD_TABLE = tableSource({
  type: Kinds.Pod,
  include: 'Metadata',
  objectSchema: z.object({ metadata }),
  toRow: toPodRow,
});

export const SERVICE_TABLE = tableSource({
  type: Kinds.Service,
  include: 'Object',
  objectSchema: z.object({
    metadata,
    spec: z.object({ ports: listOf(portSchema, MAX_PORTS) }),
  }),
  toRow: ({ cell, object }): ServiceRow => ({
    name: object.metadata.name,
    namespace: object.metadata.namespace,
    createdAt: object.metadata.creationTimestamp,
    type: cell('Type') ?? 'ClusterIP',
    clusterIp: cell('Cluster-IP'),
    externalAddresses: (cell('External-IP')?.split(',') ?? []).filter(
      address => address !== '<pending>',
    ),
    ports: object.spec.ports,
  }),
});

export const EVENT_TABLE = tableSource({
  type: Kinds.Event,
  include: 'Object',
  objectSchema: z.object({
    metadata,
    involvedObject: z.object({
      kind: word.default(''),
      name: clipped().default(''),
    }),
    type: word.default(''),
    reason: word.default(''),
    message: clipped(MAX_MESSAGE_LENGTH).default(''),
    count: z.int().optional(),
    lastTimestamp: optionalTime,
    eventTime: optionalTime,
    series: z
      .object({ count: z.int().optional(), lastObservedTime: optionalTime })
      .nullish(),
  }),
  toRow: ({ object }): EventRow => ({
    name: object.metadata.name,
    namespace: object.metadata.namespace,
    source: 'tenant',
    type: object.type || 'Normal',
    reason: object.reason,
    message: object.message,
    object: `${object.involvedObject.kind}/${object.involvedObject.name}`,
    count: object.series?.count ?? object.count ?? 1,
    lastSeenAt:
      object.series?.lastObservedTime ??
      object.lastTimestamp ??
      object.eventTime ??
      object.metadata.creationTimestamp,
  }),
});
