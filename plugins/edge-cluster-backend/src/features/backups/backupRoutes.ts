import {
  backupQuerySchema,
  backupSchema,
  clusterSchema,
  deletedClusterSchema,
  IDEMPOTENCY_KEY_HEADER,
  listQuerySchema,
  moveRequestSchema,
  pageSchema,
  restoreRequestSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import type { WorkOptions } from './requestWork';
import {
  noQuery,
  Route,
  route,
  RouteRequest,
  writeQuery,
} from '../../api/routing/Route';

const REPEATABLE = `A repeat with the same ${IDEMPOTENCY_KEY_HEADER} header starts nothing.`;

const restoreQuery = writeQuery.extend({
  skipBackup: z
    .stringbool()
    .optional()
    .describe('"true" takes no backup of the data that is replaced.'),
});

function optionsOf<Query extends WorkOptions>({
  query,
  header,
}: RouteRequest<Query>): Query {
  return { ...query, idempotencyKey: header(IDEMPOTENCY_KEY_HEADER) };
}

export const BACKUP_ROUTES: Route[] = [
  route({
    id: 'createBackup',
    method: 'post',
    path: '/clusters/:name/backups',
    summary: `Start a backup. ${REPEATABLE}`,
    query: writeQuery,
    status: 202,
    answer: backupSchema,
    handle: ({ backups }, request) =>
      backups.create(request.caller, request.name, optionsOf(request)),
  }),
  route({
    id: 'listBackups',
    method: 'get',
    path: '/backups',
    summary: 'List backups, newest first, those of deleted clusters too.',
    query: backupQuerySchema,
    answer: pageSchema(backupSchema),
    handle: ({ backups }, { caller, query }) => backups.list(caller, query),
  }),
  route({
    id: 'listDeletedClusters',
    method: 'get',
    path: '/deleted-clusters',
    summary:
      'List the clusters that are gone and that the caller may recover, the most recently backed up first.',
    query: listQuerySchema,
    answer: pageSchema(deletedClusterSchema),
    handle: ({ backups }, { caller, query }) =>
      backups.listDeleted(caller, query),
  }),
  route({
    id: 'getBackup',
    method: 'get',
    path: '/backups/:id',
    summary: 'Read a backup.',
    query: noQuery,
    answer: backupSchema,
    handle: ({ backups }, { caller, params }) => backups.get(caller, params.id),
  }),
  route({
    id: 'deleteBackup',
    method: 'delete',
    path: '/backups/:id',
    summary: 'Delete a backup.',
    query: noQuery,
    answer: backupSchema,
    handle: ({ backups }, { caller, params }) =>
      backups.delete(caller, params.id),
  }),
  route({
    id: 'restoreCluster',
    method: 'post',
    path: '/clusters/:name/restore',
    summary: `Start to restore a cluster in place, which revokes every kubeconfig and join token. Its present data is backed up first. ${REPEATABLE}`,
    query: restoreQuery,
    body: restoreRequestSchema,
    status: 202,
    answer: clusterSchema,
    handle: ({ operations }, request) =>
      operations.restore(
        request.caller,
        request.name,
        request.body,
        optionsOf(request),
      ),
  }),
  route({
    id: 'moveCluster',
    method: 'post',
    path: '/clusters/:name/move',
    summary: `Start to move a cluster to another host. ${REPEATABLE}`,
    query: writeQuery,
    body: moveRequestSchema,
    status: 202,
    answer: clusterSchema,
    handle: ({ operations }, request) =>
      operations.move(
        request.caller,
        request.name,
        request.body,
        optionsOf(request),
      ),
  }),
];
