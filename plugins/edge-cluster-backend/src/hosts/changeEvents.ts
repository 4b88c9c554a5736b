import { randomBytes } from 'node:crypto';
import { ignoreStatus } from '../kube/KubeApiError';
import { Kinds, manifest, ownerReference } from '../kube/objects';
import { API_GROUP, EDGE_CLUSTER, EdgeCluster } from '../model/EdgeCluster';
import { errorMessage } from '../util/errorMessage';
import { addToHistory } from './history';
import type { Host } from './Host';

const ACTOR_ANNOTATION = `${API_GROUP}/actor`;

// The longest message that an API server accepts for an Event.
const MAX_MESSAGE_LENGTH = 1_024;

/** The actor of the changes that the controller makes by itself. */
export const CONTROLLER_ACTOR = 'edge-cluster';

/** Something that was done to a cluster. It never holds a secret or a value. */
export interface Change {
  /** PascalCase, for programs. */
  reason: string;
  /** Completes a sentence that starts with the actor. */
  did: string;
  /** A change that may be recorded twice has an id, so that the history shows it once. */
  id?: string;
}

/** Adds a change to the cluster's history, and writes it as an Event for `kubectl describe`. A failure is only logged. */
export async function recordChange(
  host: Host,
  cluster: EdgeCluster,
  actor: string,
  { reason, did, id = randomBytes(8).toString('hex') }: Change,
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
      name: `${name}.${id}`,
      namespace,
      labels: { [`${API_GROUP}/change-of`]: uid },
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
  await Promise.all([
    addToHistory({ host, object: cluster }, id, {
      time: now,
      actor,
      reason,
      message,
    }),
    ignoreStatus(409, host.client.create(event)).catch(error =>
      host.logger.warn(`Cannot record a change: ${errorMessage(error)}`, {
        cluster: name,
      }),
    ),
  ]);
}
