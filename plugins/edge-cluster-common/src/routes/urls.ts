import { fleetUrlListSchema, urlListSchema } from '../schemas/urls';
import type { Routes } from './Route';

/** @internal */
export const URL_ROUTES = {
  listUrls: {
    method: 'get',
    path: '/clusters/:name/urls',
    summary: "List the URLs at which the host serves a cluster's Ingresses.",
    answer: urlListSchema,
  },
  listFleetUrls: {
    method: 'get',
    path: '/urls',
    summary: 'List the first URLs of each cluster that you may look inside.',
    answer: fleetUrlListSchema,
  },
} as const satisfies Routes;
