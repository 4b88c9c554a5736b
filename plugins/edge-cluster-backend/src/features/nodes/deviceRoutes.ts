import {
  issuedJoinTokenSchema,
  joinTokenRequestSchema,
  joinTokenSchema,
  listQuerySchema,
  pageSchema,
  retiredNodeSchema,
  retireQuerySchema,
  revocationSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { lossQuery, noQuery, Route, route } from '../../api/routing/Route';

export const DEVICE_ROUTES: Route[] = [
  route({
    id: 'createJoinToken',
    method: 'post',
    path: '/clusters/:name/join-tokens',
    summary:
      'Issue a token that expires, and the command that joins a device with it.',
    query: lossQuery,
    body: joinTokenRequestSchema,
    status: 201,
    answer: issuedJoinTokenSchema,
    handle: ({ joinTokens }, { caller, name, body, query }) =>
      joinTokens.createToken(caller, name, body, query),
  }),
  route({
    id: 'listJoinTokens',
    method: 'get',
    path: '/clusters/:name/join-tokens',
    summary:
      'List the join tokens that have not expired, without their secrets.',
    query: listQuerySchema,
    answer: pageSchema(joinTokenSchema),
    handle: ({ joinTokens }, { caller, name, query }) =>
      joinTokens.listTokens(caller, name, query),
  }),
  route({
    id: 'revokeJoinToken',
    method: 'delete',
    path: '/clusters/:name/join-tokens/:id',
    summary: 'Revoke a join token. Nodes that have joined with it stay.',
    query: noQuery,
    status: 204,
    answer: revocationSchema,
    handle: ({ joinTokens }, { caller, name, params }) =>
      joinTokens.revokeToken(caller, name, params.id),
  }),
  route({
    id: 'retireNode',
    method: 'delete',
    path: '/clusters/:name/nodes/:node',
    summary:
      'Cordon a device, evict its pods, remove it and revoke its certificate.',
    query: retireQuerySchema,
    answer: retiredNodeSchema,
    handle: ({ retirements }, { caller, name, params, query }) =>
      retirements.retire(caller, name, params.node, query),
  }),
];
