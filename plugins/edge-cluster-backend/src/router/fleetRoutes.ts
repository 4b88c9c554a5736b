import {
  fleetSchema,
  hostChecksSchema,
  nodeCountsQuerySchema,
  nodeCountsSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noQuery, Route, route } from './Route';

export const FLEET_ROUTES: Route[] = [
  route({
    id: 'getFleet',
    method: 'get',
    path: '/fleet',
    summary: 'The totals by phase, and the health of each host.',
    query: noQuery,
    answer: fleetSchema,
    handle: async ({ fleet, hosts }, { caller }) => ({
      ...(await fleet.describe(caller)),
      // A policy that gives every permission a condition fails on this one, which must not cost the totals.
      mayCheckHosts: await hosts.mayCheck(caller).catch(() => false),
    }),
  }),
  route({
    id: 'checkHost',
    method: 'get',
    path: '/hosts/:host/checks',
    summary:
      'What a host lacks for one more cluster, and what to do. For admins.',
    query: noQuery,
    answer: hostChecksSchema,
    handle: ({ hosts }, { caller, params }) => hosts.check(caller, params.host),
  }),
  route({
    id: 'countNodes',
    method: 'get',
    path: '/node-counts',
    summary: 'How many nodes some clusters have, and how many are ready.',
    query: nodeCountsQuerySchema,
    answer: nodeCountsSchema,
    handle: ({ fleet }, { caller, query }) =>
      fleet.countNodes(caller, query.clusters),
  }),
];
