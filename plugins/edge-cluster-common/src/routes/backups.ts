import { z } from 'zod';
import { IDEMPOTENCY_KEY_HEADER } from '../constants';
import {
  backupQuerySchema,
  backupSchema,
  deletedClusterSchema,
  moveRequestSchema,
  restoreRequestSchema,
} from '../schemas/backups';
import { clusterSchema } from '../schemas/cluster';
import { listQuerySchema, pageSchema } from '../schemas/list';
import { type Routes, writeFlags } from './Route';

const REPEATABLE = `A repeat with the same ${IDEMPOTENCY_KEY_HEADER} header starts nothing.`;

const restoreFlags = writeFlags.extend({
  skipBackup: z
    .stringbool()
    .optional()
    .describe('"true" takes no backup of the data that is replaced.'),
});

/** @internal */
export const BACKUP_ROUTES = {
  createBackup: {
    method: 'post',
    path: '/clusters/:name/backups',
    summary: `Start a backup. ${REPEATABLE}`,
    flags: writeFlags,
    status: 202,
    answer: backupSchema,
    headers: ['idempotencyKey'],
  },
  listBackups: {
    method: 'get',
    path: '/backups',
    summary: 'List backups, newest first, those of deleted clusters too.',
    query: backupQuerySchema,
    answer: pageSchema(backupSchema),
  },
  listDeletedClusters: {
    method: 'get',
    path: '/deleted-clusters',
    summary:
      'List the clusters that are gone and that the caller may recover, the most recently backed up first.',
    query: listQuerySchema,
    answer: pageSchema(deletedClusterSchema),
  },
  getBackup: {
    method: 'get',
    path: '/backups/:id',
    summary: 'Read a backup.',
    answer: backupSchema,
  },
  deleteBackup: {
    method: 'delete',
    path: '/backups/:id',
    summary: 'Delete a backup.',
    answer: backupSchema,
  },
  restoreCluster: {
    method: 'post',
    path: '/clusters/:name/restore',
    summary: `Start to restore a cluster in place, which revokes every kubeconfig and join token. Its present data is backed up first. ${REPEATABLE}`,
    flags: restoreFlags,
    body: restoreRequestSchema,
    status: 202,
    answer: clusterSchema,
    headers: ['idempotencyKey'],
  },
  moveCluster: {
    method: 'post',
    path: '/clusters/:name/move',
    summary: `Start to move a cluster to another host. ${REPEATABLE}`,
    flags: writeFlags,
    body: moveRequestSchema,
    status: 202,
    answer: clusterSchema,
    headers: ['idempotencyKey'],
  },
  rotateKeys: {
    method: 'post',
    path: '/clusters/:name/rotate-keys',
    summary: `Start to replace a cluster's client CA and service-account key, which ends every certificate and token. Devices must then enrol again. ${REPEATABLE}`,
    flags: writeFlags,
    status: 202,
    answer: clusterSchema,
    headers: ['idempotencyKey'],
  },
} as const satisfies Routes;
