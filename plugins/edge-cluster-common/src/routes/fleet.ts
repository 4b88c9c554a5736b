import {
  fleetNodePageSchema,
  fleetNodeQuerySchema,
  nodeCountsQuerySchema,
  nodeCountsSchema,
} from '../schemas/fleetNodes';
import type { Routes } from './Route';

/** @internal */
export const FLEET_ROUTES = {
  listFleetNodes: {
    method: 'get',
    path: '/nodes',
    summary: 'List the nodes of all clusters, as the controller last saw them.',
    query: fleetNodeQuerySchema,
    answer: fleetNodePageSchema,
  },
  countNodes: {
    method: 'get',
    path: '/node-counts',
    summary: 'How many nodes some clusters have, and how many are ready.',
    query: nodeCountsQuerySchema,
    answer: nodeCountsSchema,
    toQuery: (clusters: string[]) => ({ clusters: clusters.join() }),
  },
} as const satisfies Routes;
