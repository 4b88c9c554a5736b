import {
  clusterPageSchema,
  clusterQuerySchema,
  clusterRequestSchema,
  clusterSchema,
  IDEMPOTENCY_KEY_HEADER,
  issuedKubeconfigSchema,
  kubeconfigRequestSchema,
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
import { describeOptions } from '../service/describeOptions';
import { asSeenBy } from '../service/toCluster';
import { noQuery, Route, route, writeQuery } from './Route';

const deleteQuery = writeQuery.extend({
  id: z.string().optional().describe('Delete only the cluster with this id.'),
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
    handle: async ({ directory }, { caller, query }) => {
      const page = await directory.list(query);
      return {
        ...page,
        items: page.items.map(cluster => asSeenBy(caller, cluster)),
      };
    },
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
    handle: async ({ directory }, { caller, name }) =>
      asSeenBy(caller, (await directory.find(name)).cluster),
  }),
  route({
    id: 'updateCluster',
    method: 'patch',
    path: '/clusters/:name',
    summary:
      'Change a cluster with a JSON merge patch, in which null resets a field.',
    query: writeQuery,
    body: clusterRequestSchema.partial(),
    answer: clusterSchema,
    handle: ({ clusters }, { caller, name, body, query }) =>
      clusters.update(caller, name, body, query),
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
    id: 'createKubeconfig',
    method: 'post',
    path: '/clusters/:name/kubeconfigs',
    summary: 'Issue a personal kubeconfig that expires.',
    query: noQuery,
    body: kubeconfigRequestSchema,
    status: 201,
    answer: issuedKubeconfigSchema,
    handle: ({ tenants }, { caller, name, body }) =>
      tenants.issueKubeconfig(caller, name, body),
  }),
];
