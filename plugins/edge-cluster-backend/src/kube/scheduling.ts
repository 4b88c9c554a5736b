// Enough of the scheduler's rules to tell whether a pod fits on a node.
import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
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

/** Whether the pod's selector and affinity allow these labels. An unknown architecture matches any. */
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

/** What the scheduler sets aside of one resource for a pod's containers. */
export function containersRequest<Container extends { restartPolicy?: string }>(
  pod: { containers: Container[]; initContainers?: Container[] },
  requestOf: (container: Container) => number | undefined,
): number {
  let [running, peak] = [0, 0];
  for (const container of pod.initContainers ?? []) {
    // An init container runs beside the sidecars that came before it.
    const needed = running + (requestOf(container) ?? 0);
    peak = Math.max(peak, needed);
    running = container.restartPolicy === 'Always' ? needed : running;
  }
  pod.containers.forEach(each => (running += requestOf(each) ?? 0));
  return Math.max(peak, running);
}

export function requested(spec: V1PodSpec): Map<string, number> {
  const amountOf = (resource: string): number =>
    containersRequest(spec, ({ resources }) =>
      parseQuantity(resources?.requests?.[resource] ?? ''),
    );
  const names = [...spec.containers, ...(spec.initContainers ?? [])].flatMap(
    ({ resources }) => Object.keys(resources?.requests ?? {}),
  );
  return new Map(names.map(name => [name, amountOf(name)]));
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

/** The scheduler's message for an unschedulable pod. */
export function whyUnscheduled({
  status,
}: Pick<V1Pod, 'status'>): string | undefined {
  return status?.conditions?.find(
    condition =>
      condition.type === 'PodScheduled' && condition.status === 'False',
  )?.message;
}

/** Whether the scheduler's message says that a suitable node exists, but is full. */
export function lacksRoom(message: string = ''): boolean {
  return /Insufficient (cpu|memory)|Too many pods/.test(message);
}
