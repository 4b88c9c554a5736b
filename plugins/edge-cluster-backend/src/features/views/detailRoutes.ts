import {
  capacitySchema,
  logQuerySchema,
  nodeDetailsSchema,
  podDetailsSchema,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noQuery, Route, route, streamedText } from '../../api/routing/Route';

function podOf({ namespace, pod }: Record<string, string>): PodName {
  return { namespace, name: pod };
}

export const DETAIL_ROUTES: Route[] = [
  route({
    id: 'getCapacity',
    method: 'get',
    path: '/clusters/:name/capacity',
    summary: "What a cluster's nodes offer, and what the pods on them ask for.",
    query: noQuery,
    answer: capacitySchema,
    handle: ({ capacity }, { caller, name }) => capacity.get(caller, name),
  }),
  route({
    id: 'getNode',
    method: 'get',
    path: '/clusters/:name/nodes/:node',
    summary: 'Read a node, with its conditions, addresses, labels and taints.',
    query: noQuery,
    answer: nodeDetailsSchema,
    handle: ({ tenants }, { caller, name, params }) =>
      tenants.getNode(caller, name, params.node),
  }),
  route({
    id: 'getPod',
    method: 'get',
    path: '/clusters/:name/pods/:namespace/:pod',
    summary: 'Read a pod, with its containers, conditions and Events.',
    query: noQuery,
    answer: podDetailsSchema,
    handle: ({ tenants }, { caller, name, params }) =>
      tenants.getPod(caller, name, podOf(params)),
  }),
  route({
    id: 'readLog',
    method: 'get',
    path: '/clusters/:name/pods/:namespace/:pod/logs',
    summary: "Read a container's log, or follow it for up to ten minutes.",
    query: logQuerySchema,
    answer: streamedText,
    handle: ({ logs }, { caller, name, params, query, sink }) =>
      logs.read(caller, name, podOf(params), query, sink),
  }),
];
