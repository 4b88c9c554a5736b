import {
  Cluster,
  ClusterStatus,
  clusterStatusSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import type { Host } from '../hosts/Host';
import {
  clusterId,
  clusterNamespace,
  createdAtOf,
  EdgeCluster,
  etagOf,
  hasBeenReady,
} from '../model/EdgeCluster';
import { pickFields } from '../model/fieldPolicies';
import { lastBackupOf } from '../model/lastBackup';
import { operationOf, pendingRequest } from '../model/operations';
import { withDefaults } from '../model/specRules';
import { endOfSupport } from '../model/versions';
import { errorMessage } from '../util/errorMessage';

const PUBLIC_STATUS_FIELDS = clusterStatusSchema
  .omit({ endOfSupport: true })
  .keyof().options;

export function entityRefOf(name: string, settings: Settings): string {
  return `resource:${settings.catalog.namespace}/${name}`;
}

/** The phase and message to show where the stored status is out of date. */
function outdated(
  object: EdgeCluster,
  host: Host,
): Pick<ClusterStatus, 'phase' | 'message'> | undefined {
  const { metadata, status } = object;
  if (host.clusters.error) {
    const cause = errorMessage(host.clusters.error);
    const message = `The host "${host.name}" cannot be reached: ${cause}`;
    return { phase: 'Unknown', message };
  }
  const leaseError = host.leaseError && errorMessage(host.leaseError);
  const message = leaseError
    ? `The controller cannot take its Lease on the host: ${leaseError}`
    : 'Waiting for the controller to pick up the request.';
  if (metadata.deletionTimestamp) {
    return status?.phase === 'Deleting'
      ? undefined
      : { phase: 'Deleting', message };
  }
  if (
    status?.observedGeneration !== metadata.generation ||
    pendingRequest(object)
  ) {
    const phase = hasBeenReady(object) ? 'Updating' : 'Provisioning';
    return { phase, message };
  }
  return undefined;
}

/** A stored object as the API shows it. */
export function toCluster(
  object: EdgeCluster,
  host: Host,
  settings: Settings,
): Cluster {
  const { name, generation } = object.metadata;
  const stored =
    object.status && pickFields(object.status, PUBLIC_STATUS_FIELDS);
  const spec = withDefaults(
    object.spec,
    settings,
    host.config,
    object.status?.acceptedSpec,
  );
  return {
    name,
    ...spec,
    host: host.name,
    id: clusterId(object),
    entityRef: entityRefOf(name, settings),
    createdAt: createdAtOf(object),
    generation,
    etag: etagOf(object),
    status: {
      ...(stored as ClusterStatus),
      observedGeneration: object.status?.observedGeneration ?? 0,
      conditions: object.status?.conditions ?? [],
      namespace: clusterNamespace(object),
      endOfSupport: endOfSupport(object.status?.version ?? spec.version),
      operation: operationOf(object),
      lastBackup: lastBackupOf(object),
      ...outdated(object, host),
    },
  };
}
