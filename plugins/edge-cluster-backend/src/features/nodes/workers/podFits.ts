import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1PodSpec } from '@kubernetes/client-node';
import { requested, selects } from '../../../kube/scheduling';

/** The labels and the size that a new worker would have. The size is unknown until a worker has run. */
export interface WorkerShape {
  labels: Record<string, string>;
  allocatable?: Record<string, string>;
}

const ORDINARY_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];

/** Whether an empty worker could take the pod, as far as its selectors and requests tell. */
export function podFits(spec: V1PodSpec, shape: WorkerShape): boolean {
  const room = (resource: string): number =>
    parseQuantity(shape.allocatable?.[resource] ?? '') ??
    (ORDINARY_RESOURCES.includes(resource) ? Infinity : 0);
  return (
    selects(spec, shape.labels) &&
    [...requested(spec)].every(
      ([resource, amount]) =>
        Math.round(amount * 1000) <= Math.round(room(resource) * 1000),
    )
  );
}
