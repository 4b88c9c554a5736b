import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1Container,
  V1NodeSelectorRequirement,
  V1PodSpec,
} from '@kubernetes/client-node';

/** What a new worker would be. What no worker has shown yet is left out. */
export interface WorkerShape {
  labels: Record<string, string>;
  allocatable?: Record<string, string>;
}

const ORDINARY_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];
const ARCHITECTURE = 'kubernetes.io/arch';

function meets(
  { key, operator, values = [] }: V1NodeSelectorRequirement,
  { labels }: WorkerShape,
): boolean {
  const has = Object.hasOwn(labels, key);
  if (key === ARCHITECTURE && !has) {
    return true;
  }
  const verdicts: Record<string, boolean> = {
    In: values.includes(labels[key]),
    NotIn: !values.includes(labels[key]),
    Exists: has,
    DoesNotExist: !has,
  };
  return verdicts[operator] ?? false;
}

function selects(spec: V1PodSpec, shape: WorkerShape): boolean {
  const terms =
    spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
      ?.nodeSelectorTerms;
  return (
    Object.entries(spec.nodeSelector ?? {}).every(([key, value]) =>
      meets({ key, operator: 'In', values: [value] }, shape),
    ) &&
    (terms?.some(
      term =>
        !term.matchFields?.length &&
        term.matchExpressions?.every(requirement => meets(requirement, shape)),
    ) ??
      true)
  );
}

/** Containers and sidecars run together, and other init containers one at a time before them. */
function requested({
  containers,
  initContainers = [],
}: V1PodSpec): Map<string, number> {
  const totals = new Map<string, number>();
  const count = (
    group: V1Container[],
    combine: (total: number, amount: number) => number,
  ): void =>
    group
      .flatMap(({ resources }) => Object.entries(resources?.requests ?? {}))
      .forEach(([resource, amount]) =>
        totals.set(
          resource,
          combine(totals.get(resource) ?? 0, parseQuantity(amount) ?? 0),
        ),
      );
  count(
    [
      ...containers,
      ...initContainers.filter(
        ({ restartPolicy }) => restartPolicy === 'Always',
      ),
    ],
    (total, amount) => total + amount,
  );
  count(initContainers, Math.max);
  return totals;
}

/** Whether an empty worker could take the pod, as far as its selectors and requests tell. */
export function podFits(spec: V1PodSpec, shape: WorkerShape): boolean {
  const room = (resource: string): number =>
    parseQuantity(shape.allocatable?.[resource] ?? '') ??
    (ORDINARY_RESOURCES.includes(resource) ? Infinity : 0);
  return (
    selects(spec, shape) &&
    [...requested(spec)].every(
      ([resource, amount]) =>
        Math.round(amount * 1000) <= Math.round(room(resource) * 1000),
    )
  );
}
