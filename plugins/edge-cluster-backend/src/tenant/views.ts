import {
  EventRow,
  NodeRow,
  PodRow,
  ServiceRow,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import { WORKER_NODE_LABEL } from '../model/names';
import { clipped, listOf, timestamp } from '../util/untrusted';
import { readTable } from './readTable';

const MOST_PORTS = 100;
const LONGEST_MESSAGE = 1024;

const word = clipped(128);
const metadata = z.object({
  name: clipped(),
  namespace: clipped(63).default(''),
  creationTimestamp: timestamp,
});
const portSchema = z.object({
  name: word.optional(),
  protocol: word,
  port: z.int(),
  targetPort: z.union([z.int(), word]).optional(),
  nodePort: z.int().optional(),
});
// Whoever may write an Event chooses its times, and must not spoil the list with an odd one.
const seenAt = timestamp.optional().catch(undefined);

export function readNodes(client: KubeClient): Promise<NodeRow[]> {
  const nodeInfo = z.object({ architecture: word.optional() }).optional();
  return readTable(client, {
    type: Kinds.Node,
    include: 'Object',
    objectSchema: z.object({
      metadata: metadata.extend({
        labels: z.object({ [WORKER_NODE_LABEL]: word.optional() }).nullish(),
      }),
      status: z.object({ nodeInfo }).optional(),
    }),
    toRow: ({ cell, object }) => {
      const status = cell('Status') ?? 'Unknown';
      return {
        name: object.metadata.name,
        createdAt: object.metadata.creationTimestamp,
        status,
        ready: status.split(',').includes('Ready'),
        type: object.metadata.labels?.[WORKER_NODE_LABEL] ? 'worker' : 'device',
        roles: cell('Roles')?.split(',') ?? [],
        version: cell('Version') ?? '',
        internalIp: cell('Internal-IP'),
        osImage: cell('OS-Image'),
        architecture: object.status?.nodeInfo?.architecture || undefined,
      };
    },
  });
}

export function readPods(
  client: KubeClient,
  namespace?: string,
): Promise<PodRow[]> {
  return readTable(
    client,
    {
      type: Kinds.Pod,
      include: 'Metadata',
      objectSchema: z.object({ metadata }),
      toRow: ({ cell, object }) => ({
        name: object.metadata.name,
        namespace: object.metadata.namespace,
        createdAt: object.metadata.creationTimestamp,
        status: cell('Status') ?? 'Unknown',
        ready: cell('Ready') ?? '0/0',
        // Such as "3 (5m ago)".
        restarts: Number(/^\d{1,10}/.exec(cell('Restarts') ?? '') ?? 0),
        node: cell('Node'),
        ip: cell('IP'),
      }),
    },
    namespace,
  );
}

export function readServices(
  client: KubeClient,
  namespace?: string,
): Promise<ServiceRow[]> {
  return readTable(
    client,
    {
      type: Kinds.Service,
      include: 'Object',
      objectSchema: z.object({
        metadata,
        spec: z.object({ ports: listOf(portSchema, MOST_PORTS) }),
      }),
      toRow: ({ cell, object }) => ({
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
    },
    namespace,
  );
}

export function readEvents(
  client: KubeClient,
  namespace?: string,
): Promise<EventRow[]> {
  return readTable(
    client,
    {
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
        message: clipped(LONGEST_MESSAGE).default(''),
        count: z.int().optional(),
        lastTimestamp: seenAt,
        eventTime: seenAt,
        series: z
          .object({ count: z.int().optional(), lastObservedTime: seenAt })
          .nullish(),
      }),
      toRow: ({ object }) => ({
        name: object.metadata.name,
        namespace: object.metadata.namespace,
        source: 'tenant' as const,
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
    },
    namespace,
  );
}
