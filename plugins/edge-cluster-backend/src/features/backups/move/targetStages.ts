import type { ReconcileContext } from '../../../engine/ReconcileContext';
import { type NotReady, waiting } from '../../../engine/results';
import { ignoreStatus } from '../../../kube/KubeApiError';
import {
  EDGE_CLUSTER,
  EdgeCluster,
  originOf,
} from '../../../model/EdgeCluster';
import { isArriving } from '../../../model/operations';
import { End, next, Stage, type StageContext } from '../operations/Stage';
import { polling } from './moveTarget';

// The copy's side of a move, which sourceStages.ts explains. The copy follows the annotations that the source writes,
// and otherwise goes through the stages of a restore. If the source rolls back, the copy deletes itself.

const Awaiting: Stage = {
  message: 'Waiting for the snapshot.',
  mode: 'Arriving',
  async run({ cluster }) {
    const { request, stoppedAt } = originOf(cluster) ?? {};
    return request?.backupId
      ? {
          ...next('Staging', { stoppedAt }),
          operation: { backupId: request.backupId },
        }
      : waiting('AwaitingSnapshot', Awaiting.message, 24 * 3_600_000);
  },
};

const Arrived: Stage = {
  message: 'Waiting for the switch.',
  mode: 'ControlPlaneOnly',
  run: async ({ plan }) =>
    plan.isClosed
      ? waiting('AwaitingSwitch', Arrived.message)
      : next('Starting'),
};

export const targetStages = { Awaiting, Arrived };

/** What the owner must do about the cluster's address. */
function addressAdvice({ cluster, plan, status }: StageContext): string {
  const { hostname } = plan.spec.exposure;
  const { endpoint, address } = status;
  if (endpoint !== originOf(cluster)?.endpoint) {
    const devices = plan.spec.workers.shared
      ? ''
      : ', and join each device again';
    return `Its address is now ${endpoint}. Issue new kubeconfigs, or change the server in the old ones${devices}.`;
  }
  return hostname
    ? `Point the DNS record of ${hostname} at ${address?.host}. Kubeconfigs and devices then carry on.`
    : 'Its address is the same.';
}

/** What a move has changed for the pods of a cluster with shared nodes. */
function podAdvice({ host: { config } }: StageContext): string {
  const urls = config.gateway
    ? `Its URLs are now under ${config.gateway.domain}.`
    : 'This host has no gateway, so its Ingresses have no URLs.';
  return `Its pods start with empty volumes. ${urls}`;
}

/** Ends the move once the source is gone, so that the former host can then be taken out of the config. */
export function endOfMove(context: StageContext): NotReady | End {
  const { cluster, host, hosts } = context;
  const origin = originOf(cluster);
  const former = hosts.get(origin?.host ?? '');
  const isOutOfReach = !former || former.clusters.error;
  const advice = context.plan.spec.workers.shared
    ? `${addressAdvice(context)} ${podAdvice(context)}`
    : addressAdvice(context);
  if (
    !isOutOfReach &&
    former.cached(cluster.metadata.name)?.metadata.uid === origin?.uid
  ) {
    return polling(
      waiting(
        'RemovingSource',
        `The cluster serves here. Removing it from the host "${former.name}". ${advice}`,
      ),
    );
  }
  const left = isOutOfReach
    ? ` The host "${origin?.host}" cannot be reached, and may still hold the stopped copy.`
    : '';
  return {
    outcome: 'end',
    phase: 'Completed',
    message: `The cluster has moved to the host "${host.name}". ${advice}${left}`,
  };
}

/** Deletes an arriving copy after a rollback, and returns whether it has. The copy stays while the source's host cannot be reached. */
export async function deleteIfMoveAbandoned({
  host,
  hosts,
  writer: { cluster },
}: ReconcileContext): Promise<boolean> {
  const { name, resourceVersion } = cluster.metadata;
  const origin = originOf(cluster);
  const from = hosts.get(origin?.host ?? '');
  const isMoving = (source: EdgeCluster | undefined): boolean =>
    source?.metadata.uid === origin?.uid &&
    source?.status?.operation?.id === origin?.request.id &&
    Boolean(source?.status?.work) &&
    !source?.metadata.deletionTimestamp;
  if (
    !isArriving(cluster) ||
    !from ||
    from.clusters.error ||
    isMoving(from.cached(name)) ||
    isMoving(await from.fetch(name))
  ) {
    return false;
  }
  // The precondition fails the delete if the source has just opened this copy.
  await ignoreStatus(
    409,
    host.client.delete(EDGE_CLUSTER, cluster.metadata, { resourceVersion }),
  );
  return true;
}
