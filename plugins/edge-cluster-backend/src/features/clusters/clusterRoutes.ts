import {
  clusterPageSchema,
  clusterPermissionsSchema,
  clusterQuerySchema,
  clusterRequestSchema,
  clusterSchema,
  eventPageSchema,
  eventQuerySchema,
  IDEMPOTENCY_KEY_HEADER,
  listQuerySchema,
  nodeRowSchema,
  optionsSchema,
  pageSchema,
  podQuerySchema,
  podRowSchema,
  serviceQuerySchema,
  serviceRowSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { describeOptions } from './describeOptions';

import { noQuery, Route, route, writeQuery } from '../../api/routing/Route';

const deleteQuery = writeQuery.extend({
  id: z.string().optional().describe('Delete only the cluster with this id.'),
  skipBackup: z
    .stringbool()
    .optional()
    .describe(
      '"true" takes no last backup, also of a cluster whose deletion waits for one.',
    ),
});

export const CLUSTER_ROUTES: Route[] = [
  route({
    id: 'getOptions',
    method: 'get',
    path: '/options',
    summary: 'The hosts, versions, profiles and limits on offer.',
    query: noQuery,
    answer: optionsSchema,
    handle: async ({ settings }) => describeOptions(settings),
  }),
  route({
    id: 'listClusters',
    method: 'get',
    path: '/clusters',
    summary: 'List clusters.',
    query: clusterQuerySchema,
    answer: clusterPageSchema,
    handle: ({ reader }, { caller, query }) => reader.list(caller, query),
  }),
  route({
    id: 'createCluster',
    method: 'post',
    path: '/clusters',
    summary: `Start to create a cluster. A repeat with the same ${IDEMPOTENCY_KEY_HEADER} header gives the same cluster.`,
    query: writeQuery,
    body: clusterRequestSchema,
    status: 202,
    answer: clusterSchema,
    handle: ({ clusters }, { caller, body, query, header }) =>
      clusters.create(caller, body, {
        ...query,
        idempotencyKey: header(IDEMPOTENCY_KEY_HEADER),
      }),
  }),
  route({
    id: 'getCluster',
    method: 'get',
    path: '/clusters/:name',
    summary: 'Read a cluster.',
    query: noQuery,
    answer: clusterSchema,
    handle: ({ reader }, { caller, name }) => reader.get(caller, name),
  }),
  route({
    id: 'getPermissions',
    method: 'get',
    path: '/clusters/:name/permissions',
    summary: 'What the caller may do with a cluster.',
    query: noQuery,
    answer: clusterPermissionsSchema,
    handle: ({ reader }, { caller, name }) => reader.permissions(caller, name),
  }),
  route({
    id: 'updateCluster',
    method: 'patch',
    path: '/clusters/:name',
    summary:
      'Change a cluster with a JSON merge patch, in which null resets a field. If-Match with a stale ETag answers 412.',
    query: writeQuery,
    body: clusterRequestSchema.partial(),
    answer: clusterSchema,
    handle: ({ clusters }, { caller, name, body, query, header }) =>
      clusters.update(caller, name, body, {
        ...query,
        ifMatch: header('If-Match'),
      }),
  }),
  route({
    id: 'deleteCluster',
    method: 'delete',
    path: '/clusters/:name',
    summary:
      'Start to delete a cluster. It answers 404 once all of it is gone.',
    query: deleteQuery,
    status: 202,
    answer: clusterSchema,
    handle: ({ clusters }, { caller, name, query }) =>
      clusters.delete(caller, name, query),
  }),
  route({
    id: 'listNodes',
    method: 'get',
    path: '/clusters/:name/nodes',
    summary: "List a cluster's nodes.",
    query: listQuerySchema,
    answer: pageSchema(nodeRowSchema),
    handle: ({ tenants }, { caller, name, query }) =>
      tenants.listNodes(caller, name, query),
  }),
  route({
    id: 'listPods',
    method: 'get',
    path: '/clusters/:name/pods',
    summary: "List a cluster's pods.",
    query: podQuerySchema,
    answer: pageSchema(podRowSchema),
    handle: ({ tenants }, { caller, name, query }) =>
      tenants.listPods(caller, name, query),
  }),
  route({
    id: 'listServices',
    method: 'get',
    path: '/clusters/:name/services',
    summary: "List a cluster's Services.",
    query: serviceQuerySchema,
    answer: pageSchema(serviceRowSchema),
    handle: ({ tenants }, { caller, name, query }) =>
      tenants.listServices(caller, name, query),
  }),
  route({
    id: 'listEvents',
    method: 'get',
    path: '/clusters/:name/events',
    summary:
      'List the changes made to a cluster and the Events inside it, newest first.',
    query: eventQuerySchema,
    answer: eventPageSchema,
    handle: ({ tenants }, { caller, name, query }) =>
      tenants.listEvents(caller, name, query),
  }),
];
