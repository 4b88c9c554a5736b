// As much of the scheduler's rules as it takes to tell whether a pod has a place.
import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1Container,
  V1NodeSelectorRequirement,
  V1Pod,
  V1PodSpec,
  V1Taint,
} from '@kubernetes/client-node';

type Labels = Record<string, string>;
export type Placement = Pick<
  V1PodSpec,
  'nodeSelector' | 'affinity' | 'tolerations'
>;

const ARCHITECTURE = 'kubernetes.io/arch';

function meets(
  { key, operator, values = [] }: V1NodeSelectorRequirement,
  labels: Labels,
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

/** Whether the pod's selector and affinity allow a node with these labels. A node of unknown architecture has any. */
export function selects(spec: Placement, labels: Labels): boolean {
  const terms =
    spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
      ?.nodeSelectorTerms;
  return (
    Object.entries(spec.nodeSelector ?? {}).every(([key, value]) =>
      meets({ key, operator: 'In', values: [value] }, labels),
    ) &&
    (terms?.some(
      term =>
        !term.matchFields?.length &&
        term.matchExpressions?.every(requirement => meets(requirement, labels)),
    ) ??
      true)
  );
}

/** Containers and sidecars run together, and other init containers one at a time before them. */
export function requested({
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

export function tolerates(
  { tolerations = [] }: Placement,
  taints: V1Taint[],
): boolean {
  return taints.every(
    taint =>
      taint.effect === 'PreferNoSchedule' ||
      tolerations.some(
        ({ key, operator, value = '', effect }) =>
          (!effect || effect === taint.effect) &&
          (!key || key === taint.key) &&
          (operator === 'Exists' || value === (taint.value ?? '')),
      ),
  );
}

/** The scheduler's words, for a pod that it has found no node for. */
export function whyUnscheduled({
  status,
}: Pick<V1Pod, 'status'>): string | undefined {
  return status?.conditions?.find(
    condition =>
      condition.type === 'PodScheduled' && condition.status === 'False',
  )?.message;
}

/** Whether the scheduler's words say that a node would do, but is full. */
export function lacksRoom(message: string = ''): boolean {
  return /Insufficient (cpu|memory)|Too many pods/.test(message);
}
