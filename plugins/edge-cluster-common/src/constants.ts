/** The id of the plugin, and so its path under `/api`. @public */
export const EDGE_CLUSTER_PLUGIN_ID = 'edge-cluster';

/** The entity annotation that names a cluster. @public */
export const CLUSTER_ANNOTATION = 'edgecluster.dev/cluster';

/** The `spec.type` of a cluster's Resource entity. @public */
export const CLUSTER_RESOURCE_TYPE = 'kubernetes-cluster';

/**
 * The events topic that tells of a cluster that came, went or had its spec changed.
 * The payload is `{ name }` and holds no cluster data.
 * @public
 */
export const CLUSTER_EVENTS_TOPIC = 'edge-cluster';

/** How many scheduled backups a cluster keeps if it names no number. @internal */
export const DEFAULT_BACKUPS_KEPT = 7;

/** As `backup.schedule`, turns the daily backup off. @internal */
export const NO_SCHEDULE = 'never';

/** In `workerPods.allowedOwners`, stands for every owner. @internal */
export const ANY_OWNER = '*';

/** A create that repeats an earlier one's key gets that cluster in place of a 409. */
export const IDEMPOTENCY_KEY_HEADER = 'Idempotency-Key';

/**
 * Names the service that started a scaffolder task. Backstage's plugin tokens carry a user
 * along, but not a service. Only the scaffolder may send it.
 * @internal
 */
export const INITIATOR_HEADER = 'Edge-Cluster-Initiator';
