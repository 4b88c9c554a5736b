import {
  credentialPageSchema,
  credentialQuerySchema,
  fleetSchema,
  hostChecksSchema,
  nodeCountsQuerySchema,
  nodeCountsSchema,
  revokedCredentialsSchema,
  subjectQuerySchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noQuery, Route, route } from '../../api/routing/Route';

export const FLEET_ROUTES: Route[] = [
  route({
    id: 'getFleet',
    method: 'get',
    path: '/fleet',
    summary: 'The totals by phase, and the health of each host.',
    query: noQuery,
    answer: fleetSchema,
    handle: async ({ fleet, hosts, credentials }, { caller }) => ({
      ...(await fleet.describe(caller)),
      mayOffboard: credentials.mayOffboard(caller),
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
  route({
    id: 'listCredentials',
    method: 'get',
    path: '/credentials',
    summary:
      "List one user's or service's kubeconfigs and join tokens in all clusters. For admins.",
    query: credentialQuerySchema,
    answer: credentialPageSchema,
    handle: ({ credentials }, { caller, query }) =>
      credentials.list(caller, query),
  }),
  route({
    id: 'revokeCredentials',
    method: 'delete',
    path: '/credentials',
    summary:
      "Revoke one user's or service's kubeconfigs and join tokens in all clusters. For admins.",
    query: subjectQuerySchema,
    answer: revokedCredentialsSchema,
    handle: ({ credentials }, { caller, query }) =>
      credentials.revoke(caller, query.subject),
  }),
];
