import { ignoreStatus } from '../../../kube/KubeApiError';
import {
  EDGE_CLUSTER,
  EdgeCluster,
  originOf,
} from '../../../model/EdgeCluster';
import { isArriving } from '../../../model/operations';
import { ALWAYS } from '../../../engine/runSteps';
import { StepContext, NotReady, waiting } from '../../../engine/Step';
import { datastoreStep } from '../../controlplane/datastore/datastoreStep';
import { endpointStep } from '../../controlplane/exposure/endpointStep';
import { namespaceStep } from '../../controlplane/namespace/namespaceStep';
import { serverStep } from '../../controlplane/servers/serverStep';
import { End, next, OperationParts, Stage, StageRun } from './Stage';

// The new host's end of a move. It does what the object's annotations say, and decides nothing.

/** No watch of this host tells of the other. */
export const OTHER_HOST_RECHECK_MS = 500;

export const awaiting: Stage = {
  doing: 'Waiting for the snapshot.',
  async run({ context, steps }) {
    await steps.run(namespaceStep, endpointStep);
    const { request, stoppedAt } = originOf(context.cluster) ?? {};
    return request?.backupId
      ? {
          ...next('Staging', { stoppedAt }),
          operation: { backupId: request.backupId },
        }
      : waiting('AwaitingSnapshot', awaiting.doing, 24 * 3_600_000);
  },
};

export const arrived: Stage = {
  doing: 'Waiting for the switch.',
  async run({ context, steps }) {
    await steps.run(...ALWAYS, datastoreStep, serverStep);
    return context.plan.isClosed
      ? waiting('AwaitingSwitch', arrived.doing)
      : next('Starting');
  },
};

function whatToRedo({ cluster, plan, record }: StepContext): string {
  const { hostname } = plan.spec.exposure;
  const { endpoint, address } = record;
  if (endpoint !== originOf(cluster)?.endpoint) {
    return `Its address is now ${endpoint}. Issue new kubeconfigs, or change the server in the old ones, and join each device again.`;
  }
  return hostname
    ? `Point the DNS record of ${hostname} at ${address?.host}. Kubeconfigs and devices then carry on.`
    : 'Its address is the same.';
}

/** The move is done once the former host holds nothing of the cluster, so that the host can then be removed. */
export function arrivalEnd({ parts, context }: StageRun): NotReady | End {
  const { cluster, host } = context;
  const origin = originOf(cluster);
  const former = parts.hosts.get(origin?.host ?? '');
  const isOutOfReach = !former || former.clusters.error;
  if (
    !isOutOfReach &&
    former.cached(cluster.metadata.name)?.metadata.uid === origin?.uid
  ) {
    return {
      ...waiting(
        'RemovingSource',
        `The cluster serves here. Removing it from the host "${
          former.name
        }". ${whatToRedo(context)}`,
      ),
      recheckInMs: OTHER_HOST_RECHECK_MS,
    };
  }
  const left = isOutOfReach
    ? ` The host "${origin?.host}" cannot be reached, and may still hold the stopped copy.`
    : '';
  return {
    outcome: 'end',
    phase: 'Completed',
    message: `The cluster has moved to the host "${host.name}". ${whatToRedo(
      context,
    )}${left}`,
  };
}

/** Deletes an object whose move has been given up. Returns whether it has. A source that cannot be asked may still switch. */
export async function dropIfAbandoned(
  { host, hosts }: OperationParts,
  cluster: EdgeCluster,
): Promise<boolean> {
  const { name, resourceVersion } = cluster.metadata;
  const origin = originOf(cluster);
  const from = hosts.get(origin?.host ?? '');
  const awaits = (source: EdgeCluster | undefined): boolean =>
    source?.metadata.uid === origin?.uid &&
    source?.status?.operation?.id === origin?.request.id &&
    Boolean(source?.status?.work) &&
    !source?.metadata.deletionTimestamp;
  if (
    !isArriving(cluster) ||
    !from ||
    from.clusters.error ||
    awaits(from.cached(name)) ||
    awaits(await from.fetch(name))
  ) {
    return false;
  }
  // A switch that we have not seen yet wins.
  await ignoreStatus(
    409,
    host.client.delete(EDGE_CLUSTER, cluster.metadata, { resourceVersion }),
  );
  return true;
}
