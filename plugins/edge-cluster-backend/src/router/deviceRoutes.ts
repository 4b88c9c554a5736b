import {
  issuedJoinTokenSchema,
  joinTokenRequestSchema,
  joinTokenSchema,
  listQuerySchema,
  pageSchema,
  retiredNodeSchema,
  retireQuerySchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { noQuery, Route, route } from './Route';

export const DEVICE_ROUTES: Route[] = [
  route({
    id: 'createJoinToken',
    method: 'post',
    path: '/clusters/:name/join-tokens',
    summary:
      'Issue a token that expires, and the command that joins a device with it.',
    query: noQuery,
    body: joinTokenRequestSchema,
    status: 201,
    answer: issuedJoinTokenSchema,
    handle: ({ devices }, { caller, name, body }) =>
      devices.createToken(caller, name, body),
  }),
  route({
    id: 'listJoinTokens',
    method: 'get',
    path: '/clusters/:name/join-tokens',
    summary:
      'List the join tokens that have not expired, without their secrets.',
    query: listQuerySchema,
    answer: pageSchema(joinTokenSchema),
    handle: ({ devices }, { caller, name, query }) =>
      devices.listTokens(caller, name, query),
  }),
  route({
    id: 'revokeJoinToken',
    method: 'delete',
    path: '/clusters/:name/join-tokens/:id',
    summary: 'Revoke a join token. Nodes that have joined with it stay.',
    query: noQuery,
    status: 204,
    answer: z.void(),
    handle: ({ devices }, { caller, name, params }) =>
      devices.revokeToken(caller, name, params.id),
  }),
  route({
    id: 'retireNode',
    method: 'delete',
    path: '/clusters/:name/nodes/:node',
    summary: 'Cordon a device, evict its pods and remove it.',
    query: retireQuerySchema,
    answer: retiredNodeSchema,
    handle: ({ devices }, { caller, name, params, query }) =>
      devices.retire(caller, name, params.node, query),
  }),
];
