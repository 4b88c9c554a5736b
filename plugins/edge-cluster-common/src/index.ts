/**
 * Schemas, types, permissions and the REST client of Edge Cluster.
 *
 * @packageDocumentation
 */

export * from './client/EdgeClusterApi';
export * from './client/EdgeClusterClient';
export * from './constants';
export * from './permissions';
export * from './routes/access';
export * from './routes/allRoutes';
export * from './routes/backups';
export * from './routes/clusters';
export * from './routes/deploy';
export * from './routes/hosts';
export * from './routes/nodes';
export * from './routes/views';
export {
  OPTION_HEADERS,
  querySchemaOf,
  streamedText,
  type Route,
  type Routes,
} from './routes/Route';
export * from './reasons';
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
export * from './schemas/fieldErrors';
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
