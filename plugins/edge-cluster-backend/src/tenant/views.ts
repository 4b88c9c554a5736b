import {
  EventRow,
  NodeRow,
  PodRow,
  ServiceRow,
  serviceRowSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import { WORKER_NODE_LABEL } from '../model/names';
import { readTable } from './readTable';

const metadata = z.object({
  name: z.string(),
  namespace: z.string().default(''),
  creationTimestamp: z.string(),
  labels: z.record(z.string(), z.string()).default({}),
});

export function readNodes(client: KubeClient): Promise<NodeRow[]> {
  const nodeInfo = z.object({ architecture: z.string().optional() }).optional();
  return readTable(client, {
    type: Kinds.Node,
    include: 'Object',
    objectSchema: z.object({
      metadata,
      status: z.object({ nodeInfo }).optional(),
    }),
    toRow: ({ cell, object }) => {
      const status = cell('Status') ?? 'Unknown';
      return {
        name: object.metadata.name,
        createdAt: object.metadata.creationTimestamp,
        status,
        ready: status.split(',').includes('Ready'),
        type: object.metadata.labels[WORKER_NODE_LABEL] ? 'worker' : 'device',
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
        restarts: Number.parseInt(cell('Restarts') ?? '', 10) || 0,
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
        spec: z.object({ ports: serviceRowSchema.shape.ports.default([]) }),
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
          kind: z.string().default(''),
          name: z.string().default(''),
        }),
        type: z.string().default('Normal'),
        reason: z.string().default(''),
        message: z.string().default(''),
        count: z.int().optional(),
        lastTimestamp: z.string().nullish(),
        eventTime: z.string().nullish(),
        series: z
          .object({ count: z.int(), lastObservedTime: z.string() })
          .nullish(),
      }),
      toRow: ({ object }) => ({
        name: object.metadata.name,
        namespace: object.metadata.namespace,
        source: 'tenant' as const,
        type: object.type,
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
