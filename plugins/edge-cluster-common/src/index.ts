/**
 * Schemas, types, permissions and the REST client of Edge Cluster.
 *
 * @packageDocumentation
 */

export * from './client/EdgeClusterApi';
export * from './client/EdgeClusterClient';
export * from './constants';
export * from './permissions';
export {
  accessEntrySchema,
  clusterPermissionsSchema,
  isSystemNamespace,
  roleSchema,
  type AccessEntry,
  type ClusterPermissions,
  type Role,
} from './schemas/access';
export { backupIdSchema } from './schemas/backupFields';
export * from './schemas/backups';
export * from './schemas/cluster';
export * from './schemas/credentials';
export {
  dnsLabelSchema,
  durationSchema,
  durationUpTo,
  nodeNameSchema,
  valuesSchema,
  hostnameSchema,
  ownerSchema,
  quantitySchema,
} from './schemas/fields';
export * from './schemas/devices';
export * from './schemas/details';
export * from './schemas/fleet';
export * from './schemas/hostChecks';
export * from './schemas/events';
export * from './schemas/kubeconfig';
export * from './schemas/losses';
export * from './schemas/manifests';
export * from './schemas/releases';
export * from './schemas/list';
export * from './schemas/options';
export * from './schemas/parseInput';
export * from './schemas/rows';
export {
  addonStatusSchema,
  certificatesStatusSchema,
  CLUSTER_STAGES,
  STAGE_NEEDS,
  clusterStatusSchema,
  conditionSchema,
  datastoreStatusSchema,
  operationSchema,
  phaseSchema,
  runPhaseSchema,
  type AddonStatus,
  type CertificatesStatus,
  type ClusterStatus,
  type Condition,
  type DatastoreStatus,
  type Operation,
  type Phase,
  type StageType,
} from './schemas/status';
export * from './signals';
export * from './values/duration';
export {
  mayHaveWorkers,
  normalizeOwner,
  normalizeSystem,
} from './values/entityRefs';
export * from './values/quantity';
