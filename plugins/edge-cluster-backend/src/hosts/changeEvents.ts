import type { EventRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { randomBytes } from 'node:crypto';
import { Kinds, KubeObject, manifest, ownerReference } from '../kube/objects';
import { API_GROUP, EDGE_CLUSTER, EdgeCluster } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import type { Host } from './Host';

const ACTOR_ANNOTATION = `${API_GROUP}/actor`;
const CHANGE_LABEL = `${API_GROUP}/change-of`;
// The most that an API server takes.
const MAX_MESSAGE_LENGTH = 1_024;

/** Who did what the controller does by itself. */
export const CONTROLLER_ACTOR = 'edge-cluster';

/** Something that was done to a cluster. It never holds a secret or a value. */
export interface Change {
  /** PascalCase, for programs. */
  reason: string;
  /** Completes a sentence that starts with the actor. */
  did: string;
}

interface ChangeEvent extends KubeObject {
  reason: string;
  message: string;
  eventTime?: string;
}

/** Writes an Event on the cluster's object. The change has been made, so a failure here is only logged. */
export async function recordChange(
  host: Host,
  cluster: EdgeCluster,
  actor: string,
  { reason, did }: Change,
): Promise<void> {
  const { name, uid } = cluster.metadata;
  const { namespace } = host.config;
  const now = new Date().toISOString();
  const message = Buffer.from(`${actor} ${did}`)
    .subarray(0, MAX_MESSAGE_LENGTH - 3)
    .toString();
  const event = manifest(
    Kinds.Event,
    {
      name: `${name}.${randomBytes(8).toString('hex')}`,
      namespace,
      labels: { [CHANGE_LABEL]: uid },
      annotations: { [ACTOR_ANNOTATION]: actor },
    },
    {
      involvedObject: { ...ownerReference(EDGE_CLUSTER, cluster), namespace },
      type: 'Normal',
      reason,
      action: reason,
      message,
      eventTime: now.replace('Z', '000Z'),
      reportingComponent: `${API_GROUP}/backend`,
      reportingInstance: host.name,
    },
  );
  await host.client.create(event).catch(error =>
    host.logger.warn(`Cannot record a change: ${errorMessage(error)}`, {
      cluster: name,
    }),
  );
}

export async function listChanges(
  host: Host,
  { metadata }: EdgeCluster,
): Promise<EventRow[]> {
  const events = await host.client.list<ChangeEvent>(Kinds.Event, {
    namespace: host.config.namespace,
    labelSelector: `${CHANGE_LABEL}=${metadata.uid}`,
  });
  return events.map(event => ({
    name: event.metadata.name,
    source: 'change',
    type: 'Normal',
    reason: event.reason,
    message: event.message,
    object: `${EDGE_CLUSTER.kind}/${metadata.name}`,
    actor: event.metadata.annotations?.[ACTOR_ANNOTATION],
    count: 1,
    lastSeenAt: new Date(
      event.eventTime ?? event.metadata.creationTimestamp,
    ).toISOString(),
  }));
}
