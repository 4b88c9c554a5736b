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

/** Overrides a stored status that says nothing about the present. */
function outdated(
  object: EdgeCluster,
  host: Host,
): Pick<ClusterStatus, 'phase' | 'message'> | undefined {
  const { metadata, status } = object;
  if (host.clusters.error) {
    return {
      phase: 'Unknown',
      message: `The host "${host.name}" cannot be reached: ${errorMessage(
        host.clusters.error,
      )}`,
    };
  }
  const message = host.leaseError
    ? `The controller cannot take its Lease on the host: ${errorMessage(
        host.leaseError,
      )}`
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
    return {
      phase: hasBeenReady(object) ? 'Updating' : 'Provisioning',
      message,
    };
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
  const stored = Object.fromEntries(
    PUBLIC_STATUS_FIELDS.map(field => [field, object.status?.[field]]),
  );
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
      ...outdated(object, host),
    },
  };
}
