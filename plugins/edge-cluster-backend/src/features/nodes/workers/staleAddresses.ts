import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, resourcePath } from '../../../kube/objects';
import { ordinalOf } from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { podsOf } from '../../../engine/workloads/pods';
import { outputOf, type StepContext } from '../../../engine/Step';
import type { WorkerNode } from './trimNode';

function addressesOf({ status }: WorkerNode): string[] {
  return status?.addresses?.map(({ address }) => address) ?? [];
}

/** Removes the Node's addresses, unless it has changed since it was read. */
export async function clearAddresses(
  tenant: KubeClient,
  node: WorkerNode,
  annotation: string,
): Promise<void> {
  const { name, resourceVersion } = node.metadata;
  const whole = await tenant.get(Kinds.Node, { name });
  // The agent writes the annotation only as it starts, so one that already holds its new address must stay.
  const isStale = String(whole?.metadata.annotations?.[annotation])
    .split(',')
    .some(address => addressesOf(node).includes(address));
  await tenant.patch(`${resourcePath(Kinds.Node, { name })}/status`, {
    metadata: {
      resourceVersion,
      ...(isStale && { annotations: { [annotation]: null } }),
    },
    status: { addresses: null },
  });
}

/**
 * Removes the address of a worker's former pod from its Node. k3s's kubelet leaves an address that
 * is there alone, and k3s exits if that address is not its own.
 */
export async function clearStaleAddresses(
  context: StepContext,
  nodes: WorkerNode[],
): Promise<void> {
  const annotation = context.distribution.nodeAddressAnnotation;
  if (!annotation) {
    return;
  }
  const pods = await podsOf(context, 'worker');
  for (const node of nodes) {
    const pod = pods.get(ordinalOf('worker', node.metadata.name));
    const addresses = addressesOf(node);
    if (addresses.length > 0 && !addresses.includes(pod?.status?.podIP ?? '')) {
      // The worker must start all the same, and then takes one restart to correct its address.
      await clearAddresses(outputOf(context, 'tenant'), node, annotation).catch(
        error =>
          context.host.logger.debug(
            `Cannot clear a worker's address: ${errorMessage(error)}`,
          ),
      );
    }
  }
}
