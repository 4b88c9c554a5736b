import { hostChecksSchema } from '../schemas/hostChecks';
import type { Routes } from './Route';

/** @internal */
export const HOST_ROUTES = {
  checkHost: {
    method: 'get',
    path: '/hosts/:host/checks',
    summary:
      'What a host lacks for one more cluster, and what to do. For admins.',
    answer: hostChecksSchema,
  },
} as const satisfies Routes;
