import { Kinds, resourcePath } from '../../../kube/objects';
import { ordinalOf } from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { podsOf } from '../../../engine/workloads/pods';
import { outputOf, type StepContext } from '../../../engine/Step';
import type { WorkerNode } from './trimNode';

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
  for (const { metadata, status } of nodes) {
    const { name, resourceVersion } = metadata;
    const podIp = pods.get(ordinalOf('worker', name))?.status?.podIP;
    const addresses = status?.addresses?.map(({ address }) => address) ?? [];
    if (addresses.length > 0 && !addresses.includes(podIp ?? '')) {
      await outputOf(context, 'tenant')
        .patch(`${resourcePath(Kinds.Node, { name })}/status`, {
          metadata: { resourceVersion, annotations: { [annotation]: null } },
          status: { addresses: null },
        })
        // The worker must start all the same, and then takes one restart to correct its address.
        .catch(error =>
          context.host.logger.debug(
            `Cannot clear a worker's address: ${errorMessage(error)}`,
          ),
        );
    }
  }
}
