import { z } from 'zod';
import { revocationSchema } from '../schemas/credentials';
import {
  enrolmentSchema,
  issuedJoinTokenSchema,
  joinTokenRequestSchema,
  joinTokenSchema,
  retiredNodeSchema,
  retireQuerySchema,
} from '../schemas/devices';
import { listQuerySchema, pageSchema } from '../schemas/list';
import { LONG_TIMEOUT_MS, lossFlags, type Routes } from './Route';

/** @internal */
export const NODE_ROUTES = {
  createJoinToken: {
    method: 'post',
    path: '/clusters/:name/join-tokens',
    summary:
      'Issue a token that expires, and the command that joins a device with it.',
    flags: lossFlags,
    body: joinTokenRequestSchema,
    status: 201,
    answer: issuedJoinTokenSchema,
  },
  listJoinTokens: {
    method: 'get',
    path: '/clusters/:name/join-tokens',
    summary:
      'List the join tokens that have not expired, without their secrets.',
    query: listQuerySchema,
    answer: pageSchema(joinTokenSchema),
  },
  revokeJoinToken: {
    method: 'delete',
    path: '/clusters/:name/join-tokens/:id',
    summary: 'Revoke a join token. Nodes that have joined with it stay.',
    status: 204,
    answer: revocationSchema,
  },
  listEnrolments: {
    method: 'get',
    path: '/clusters/:name/enrolments',
    summary: 'List the devices that wait for approval.',
    query: listQuerySchema,
    answer: pageSchema(enrolmentSchema),
  },
  approveEnrolment: {
    method: 'post',
    path: '/clusters/:name/enrolments/:id/approve',
    summary: 'Let a waiting device join, with the key that it has shown.',
    answer: enrolmentSchema,
  },
  rejectEnrolment: {
    method: 'post',
    path: '/clusters/:name/enrolments/:id/reject',
    summary: 'Refuse a waiting device.',
    answer: enrolmentSchema,
  },
  retireNode: {
    method: 'delete',
    path: '/clusters/:name/nodes/:node',
    summary:
      'Cordon a device, evict its pods, remove it and revoke its certificate.',
    query: retireQuerySchema,
    answer: retiredNodeSchema,
    timeoutMs: LONG_TIMEOUT_MS,
  },
  uncordonNode: {
    method: 'post',
    path: '/clusters/:name/nodes/:node/uncordon',
    summary: 'Let pods be scheduled on a cordoned node again.',
    answer: z.object({ name: z.string() }),
  },
} as const satisfies Routes;
