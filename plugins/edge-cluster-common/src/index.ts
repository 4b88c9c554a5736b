/**
 * The REST client of Edge Cluster, its types, and the permissions. Exports that are tagged as
 * internal are for Edge Cluster's own packages, and may change in any release.
 *
 * @packageDocumentation
 */

export * from './client/EdgeClusterApi';
export * from './client/EdgeClusterClient';
export {
  ANY_OWNER,
  CLUSTER_ANNOTATION,
  CLUSTER_EVENTS_TOPIC,
  CLUSTER_RESOURCE_TYPE,
  DEFAULT_BACKUPS_KEPT,
  EDGE_CLUSTER_PLUGIN_ID,
  INITIATOR_HEADER,
  NO_SCHEDULE,
} from './constants';
export * from './permissions';
export * from './reasons';
export * from './routes/allRoutes';
export * from './routes/clusters';
export * from './routes/fleet';
export * from './routes/deviceUpgrades';
export {
  OPTION_HEADERS,
  querySchemaOf,
  streamedText,
  type Route,
  type Routes,
} from './routes/Route';
export * from './routes/views';
export {
  clusterPermissionsSchema,
  isSystemNamespace,
  roleSchema,
  type AccessEntry,
  type ClusterPermissions,
  type Role,
} from './schemas/access';
export { backupIdSchema } from './schemas/backupFields';
export {
  backupQuerySchema,
  backupReasonSchema,
  backupSchema,
  moveRequestSchema,
  restoreRequestSchema,
  type Backup,
  type BackupReason,
  type DeletedCluster,
} from './schemas/backups';
export {
  READ_ONLY_FIELDS,
  clusterRequestSchema,
  clusterSchema,
  clusterSpecInputSchema,
  clusterSpecSchema,
  distributionSchema,
  exposureTypeSchema,
  type Cluster,
  type ClusterPatch,
  type ClusterRequest,
  type ClusterSpec,
  type ClusterSpecInput,
  type DistributionName,
  type MergePatch,
} from './schemas/cluster';
export {
  credentialFormatSchema,
  openNamespaces,
  type CredentialEntry,
} from './schemas/credentialEntries';
export {
  type Credential,
  type CredentialPage,
  type Revocation,
  type RevokedCredentials,
} from './schemas/credentials';
export {
  nodeDetailsSchema,
  podDetailsSchema,
  type Capacity,
  type ContainerDetails,
  type LogQuery,
  type NodeDetails,
  type ObjectCondition,
  type PodDetails,
  type PodName,
} from './schemas/details';
export {
  joinTokenRequestSchema,
  type Enrolment,
  type IssuedJoinToken,
  type JoinToken,
  type JoinTokenRequest,
  type RetireOptions,
  type RetiredNode,
} from './schemas/devices';
export {
  type DeviceUpgrade,
  deviceUpgradeSchema,
  hasUpgradeEnded,
  mayCancelUpgrade,
} from './schemas/deviceUpgrades';
export * from './schemas/events';
export * from './schemas/fieldErrors';
export {
  dnsLabelSchema,
  durationSchema,
  durationUpTo,
  hostnameSchema,
  nodeNameSchema,
  ownerSchema,
  quantitySchema,
  valuesSchema,
} from './schemas/fields';
export { type Fleet } from './schemas/fleet';
export {
  fleetNodePageSchema,
  fleetNodeQuerySchema,
  type FleetNode,
  type FleetNodePage,
  type FleetNodeQuery,
  type NodeCounts,
} from './schemas/fleetNodes';
export * from './schemas/hostChecks';
export {
  kubeconfigRequestSchema,
  type IssuedKubeconfig,
  type KubeconfigGrant,
  type KubeconfigRequest,
} from './schemas/kubeconfig';
export * from './schemas/list';
export * from './schemas/losses';
export * from './schemas/manifests';
export * from './schemas/options';
export * from './schemas/parseInput';
export * from './schemas/releaseRequest';
export * from './schemas/releases';
export * from './schemas/rows';
export * from './schemas/sourceFiles';
export {
  CLUSTER_STAGES,
  STAGE_NEEDS,
  SYNCER_STAGE,
  clusterStatusSchema,
  operationSchema,
  phaseSchema,
  runPhaseSchema,
  stagesOf,
  type AddonStatus,
  type ClusterStatus,
  type Condition,
  type CredentialStatus,
  type DatastoreStatus,
  type Operation,
  type Phase,
  type StageType,
} from './schemas/status';
export * from './schemas/urls';
export * from './signals';
export * from './syncer';
export * from './values/duration';
export * from './values/entityRefs';
export * from './values/quantity';
