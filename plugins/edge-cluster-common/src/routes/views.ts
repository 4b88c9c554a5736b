import {
  capacitySchema,
  logQuerySchema,
  nodeDetailsSchema,
  podDetailsSchema,
} from '../schemas/details';
import { eventPageSchema, eventQuerySchema } from '../schemas/events';
import { fleetSchema } from '../schemas/fleet';
import {
  listQuerySchema,
  pageSchema,
  podQuerySchema,
  serviceQuerySchema,
} from '../schemas/list';
import { nodeRowSchema, podRowSchema, serviceRowSchema } from '../schemas/rows';
import { type Routes, streamedText } from './Route';

/** @internal */
export const VIEW_ROUTES = {
  listNodes: {
    method: 'get',
    path: '/clusters/:name/nodes',
    summary: "List a cluster's nodes.",
    query: listQuerySchema,
    answer: pageSchema(nodeRowSchema),
  },
  listPods: {
    method: 'get',
    path: '/clusters/:name/pods',
    summary: "List a cluster's pods.",
    query: podQuerySchema,
    answer: pageSchema(podRowSchema),
  },
  listServices: {
    method: 'get',
    path: '/clusters/:name/services',
    summary: "List a cluster's Services.",
    query: serviceQuerySchema,
    answer: pageSchema(serviceRowSchema),
  },
  listEvents: {
    method: 'get',
    path: '/clusters/:name/events',
    summary:
      'List the changes made to a cluster and the Events inside it, newest first.',
    query: eventQuerySchema,
    answer: eventPageSchema,
  },
  getFleet: {
    method: 'get',
    path: '/fleet',
    summary: 'The totals by phase, and the health of each host.',
    answer: fleetSchema,
  },
  getCapacity: {
    method: 'get',
    path: '/clusters/:name/capacity',
    summary: "What a cluster's nodes offer, and what the pods on them ask for.",
    answer: capacitySchema,
  },
  getNode: {
    method: 'get',
    path: '/clusters/:name/nodes/:node',
    summary: 'Read a node, with its conditions, addresses, labels and taints.',
    answer: nodeDetailsSchema,
  },
  getPod: {
    method: 'get',
    path: '/clusters/:name/pods/:namespace/:pod',
    summary: 'Read a pod, with its containers, conditions and Events.',
    answer: podDetailsSchema,
  },
  readLog: {
    method: 'get',
    path: '/clusters/:name/pods/:namespace/:pod/logs',
    summary: "Read a container's log, or follow it for up to ten minutes.",
    query: logQuerySchema,
    answer: streamedText,
    // Longer than the ten minutes after which the backend ends a followed log.
    timeoutMs: 11 * 60_000,
  },
} as const satisfies Routes;
