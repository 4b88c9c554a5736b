import type {
  V1ContainerStatus,
  V1PodCondition,
} from '@kubernetes/client-node';
import { type Json, pick, type Pod, type PodStatus } from '../kube/objects.ts';
import { inOwnNames } from '../names.ts';

type Condition = Json<V1PodCondition>;
type ContainerStatus = Json<V1ContainerStatus>;

/** The conditions that only a scheduler or a kubelet sets. */
const NODE_CONDITIONS =
  /^(PodScheduled|PodReadyToStartContainers|Initialized|ContainersReady|Ready)$/;

export function hasEnded({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

export function hasStarted({ status = {} }: Pod): boolean {
  const { initContainerStatuses = [], containerStatuses = [] } = status;
  return [...initContainerStatuses, ...containerStatuses].some(
    ({ containerID }) => containerID,
  );
}

function conditionOf({ status }: Pod, type: string): Condition | undefined {
  return status?.conditions?.find(each => each.type === type);
}

/** Why the pod has not been scheduled, if that has been tried. */
export function heldFor(pod: Pod): string | undefined {
  const { status, reason } = conditionOf(pod, 'PodScheduled') ?? {};
  return status === 'False' ? reason : undefined;
}

/** A condition that keeps its time for as long as its status stays. */
function condition(pod: Pod, next: Condition): Condition {
  const last = conditionOf(pod, next.type);
  return {
    ...next,
    lastTransitionTime:
      last?.status === next.status
        ? last.lastTransitionTime
        : new Date().toISOString().replace(/\.\d+/, ''),
  };
}

/** `conditions`, and those that others have set on the pod. */
function withOthers(pod: Pod, conditions: Condition[]): Condition[] {
  const others = (pod.status?.conditions ?? []).filter(
    ({ type }) =>
      !NODE_CONDITIONS.test(type) &&
      !conditions.some(each => each.type === type),
  );
  return [...conditions, ...others];
}

function unready(pod: Pod, twin: Pod): Condition | undefined {
  const hasClosedGate = pod.spec.readinessGates?.some(
    ({ conditionType }) => conditionOf(pod, conditionType)?.status !== 'True',
  );
  const reason = twin.metadata.deletionTimestamp
    ? 'Stopping'
    : hasClosedGate && 'ReadinessGatesNotReady';
  return reason
    ? condition(pod, { type: 'Ready', status: 'False', reason })
    : undefined;
}

/** The statuses of the pod's own containers. The twin may have more. */
function ownStatuses(
  containers: Array<{ name: string }> = [],
  statuses: ContainerStatus[] = [],
): ContainerStatus[] | undefined {
  const own = containers.flatMap(
    ({ name }) => statuses.find(each => each.name === name) ?? [],
  );
  const copies = own.map(({ state, ...each }) => ({
    ...pick(each, ['name', 'image', 'imageID', 'containerID', 'lastState']),
    ...pick(each, ['ready', 'started', 'restartCount']),
    state: state?.waiting?.message
      ? {
          waiting: {
            ...state.waiting,
            message: inOwnNames(state.waiting.message),
          },
        }
      : state,
  }));
  return copies.length > 0 ? copies : undefined;
}

/** The status that a pod has while its twin exists. */
export function mirroredStatus(pod: Pod, twin: Pod): PodStatus {
  const { spec, status: own = {} } = pod;
  const { status = {} } = twin;
  const conditions = (status.conditions ?? []).map(
    each =>
      (each.type === 'Ready' &&
        each.status === 'True' &&
        unready(pod, twin)) || {
        ...pick(each, ['type', 'status', 'reason', 'lastTransitionTime']),
        message: each.message && inOwnNames(each.message),
      },
  );
  return {
    ...pick(status, ['phase', 'reason', 'startTime']),
    ...pick(status, ['hostIP', 'hostIPs', 'podIP', 'podIPs']),
    message: status.message && inOwnNames(status.message),
    qosClass: own.qosClass,
    conditions: withOthers(pod, conditions),
    containerStatuses: ownStatuses(spec.containers, status.containerStatuses),
    initContainerStatuses: ownStatuses(
      spec.initContainers,
      status.initContainerStatuses,
    ),
    ephemeralContainerStatuses: ownStatuses(spec.ephemeralContainers, [
      ...(status.ephemeralContainerStatuses ?? []),
      ...(own.ephemeralContainerStatuses ?? []),
    ]),
  };
}

/** The status of a pod that cannot have a twin yet. */
export function heldStatus(
  pod: Pod,
  reason: string,
  message: string,
): PodStatus {
  const held = { type: 'PodScheduled', status: 'False', reason, message };
  return {
    phase: 'Pending',
    qosClass: pod.status?.qosClass,
    conditions: withOthers(pod, [condition(pod, held)]),
  };
}

/** The status of a pod whose twin has gone before it ended, and which must not run twice. */
export function lostStatus(pod: Pod): PodStatus {
  const cause = {
    reason: 'HostPodLost',
    message: 'The pod was stopped on the host before it ended.',
  };
  const ended = (each: ContainerStatus): ContainerStatus => ({
    ...each,
    ready: false,
    started: false,
    state: {
      terminated: each.state?.terminated ?? { exitCode: 137, ...cause },
    },
  });
  return {
    ...pod.status,
    ...cause,
    phase: 'Failed',
    conditions: withOthers(pod, [
      condition(pod, { type: 'Ready', status: 'False', ...cause }),
      condition(pod, { type: 'DisruptionTarget', status: 'True', ...cause }),
    ]),
    containerStatuses: pod.status?.containerStatuses?.map(ended),
    initContainerStatuses: pod.status?.initContainerStatuses?.map(ended),
  };
}
