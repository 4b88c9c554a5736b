import type {
  V1ContainerStatus,
  V1PersistentVolumeClaim,
  V1Pod,
  V1StatefulSet,
} from '@kubernetes/client-node';
import {
  hostMetadata,
  NEEDS_ANNOTATION,
  volumeName,
} from '../../distributions/common/statefulSet';
import { hasCondition, Kinds, Stored } from '../../kube/objects';
import { Component, ordinalOf } from '../../model/names';
import { hashOf } from '../../util/json';
import type { HostObjects } from '../HostObjects';
import type { StepContext } from '../Step';

export type RunningSet = Stored<V1StatefulSet>;
export type Claim = Stored<V1PersistentVolumeClaim>;

/** One of a StatefulSet's places, and the pod in it. */
export interface PodState {
  ordinal: number;
  pod?: Stored<V1Pod>;
  isReady: boolean;
  /** `unknown` until the host has taken in the StatefulSet's last change. */
  template: 'current' | 'outdated' | 'unknown';
}

export function setOf(
  { plan, objects }: StepContext,
  component: Component,
): Promise<RunningSet | undefined> {
  return objects.get<V1StatefulSet>(
    Kinds.StatefulSet,
    hostMetadata(plan, component),
  );
}

/** All that exist, stopping ones included, by ordinal. */
export async function podsOf(
  { plan, objects }: { plan: { namespace: string }; objects: HostObjects },
  component: Component,
): Promise<Map<number, Stored<V1Pod>>> {
  const pods = await objects.list<V1Pod>(Kinds.Pod, plan.namespace);
  return new Map(
    pods
      .map(pod => [ordinalOf(component, pod.metadata.name), pod] as const)
      .filter(([ordinal]) => ordinal >= 0)
      .sort(([a], [b]) => a - b),
  );
}

/** All that exist, those being deleted included, by ordinal. */
export async function claimsOf(
  { plan, objects }: StepContext,
  component: Component,
): Promise<Map<number, Claim>> {
  const claims = await objects.list<V1PersistentVolumeClaim>(
    Kinds.PersistentVolumeClaim,
    plan.namespace,
  );
  const ordinalOfClaim = ({ metadata }: Claim): number =>
    ordinalOf(
      component,
      metadata.name.replace(`${volumeName(component, plan)}-`, ''),
    );
  return new Map(
    claims
      .map(claim => [ordinalOfClaim(claim), claim] as const)
      .filter(([ordinal]) => ordinal >= 0),
  );
}

export function isReady(pod: Stored<V1Pod> | undefined): boolean {
  return Boolean(
    pod && !pod.metadata.deletionTimestamp && hasCondition(pod, 'Ready'),
  );
}

/** The set's first `count` places. */
export async function podStates(
  context: StepContext,
  component: Component,
  set: RunningSet,
  count: number = set.spec?.replicas ?? 0,
): Promise<PodState[]> {
  const pods = await podsOf(context, component);
  const templateOf = (pod?: Stored<V1Pod>): PodState['template'] => {
    if (set.status?.observedGeneration !== set.metadata.generation) {
      return 'unknown';
    }
    const revision = pod?.metadata.labels?.['controller-revision-hash'];
    const isHeld =
      context.holdsRestarts &&
      isReady(pod) &&
      pod?.metadata.annotations?.[NEEDS_ANNOTATION] ===
        set.spec?.template.metadata?.annotations?.[NEEDS_ANNOTATION];
    return !pod || revision === set.status?.updateRevision || isHeld
      ? 'current'
      : 'outdated';
  };
  return Array.from({ length: count }, (_, ordinal) => {
    const pod = pods.get(ordinal);
    return { ordinal, pod, isReady: isReady(pod), template: templateOf(pod) };
  });
}

/** Sidecars included. */
export function containersOf(
  pod: Pick<V1Pod, 'status'> | undefined,
): V1ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [] } =
    pod?.status ?? {};
  return [...initContainerStatuses, ...containerStatuses];
}

/** Changes whenever one of these components' containers starts again. */
export async function runsOf(
  context: StepContext,
  ...components: Component[]
): Promise<string> {
  const groups = await Promise.all(
    components.map(each => podsOf(context, each)),
  );
  return hashOf(
    groups
      .flatMap(pods => [...pods.values()])
      .map(pod => [
        pod.metadata.uid,
        containersOf(pod).map(({ restartCount }) => restartCount),
      ]),
  );
}

function isRunning({ pod }: PodState): boolean {
  const containers = containersOf(pod);
  return (
    containers.length > 0 && containers.every(({ state }) => state?.running)
  );
}

export function restartsOf(pod: Stored<V1Pod> | undefined): number {
  return Math.max(
    0,
    ...containersOf(pod).map(({ restartCount }) => restartCount),
  );
}

const JUST_STARTED_MS = 30_000;

/** Whether its container has begun its first run in the last few seconds. */
export function hasJustStarted(
  pod: Stored<V1Pod> | undefined,
  now: number,
): boolean {
  const since = pod?.status?.containerStatuses?.[0]?.state?.running?.startedAt;
  return (
    since !== undefined &&
    now - new Date(since).getTime() < JUST_STARTED_MS &&
    restartsOf(pod) === 0 &&
    !pod?.metadata.deletionTimestamp
  );
}

/**
 * The outdated pods to replace now. One that works goes only while all the others do, last first.
 * Those that do not work go at once, unless the new template is in doubt: they may be all that can still recover.
 */
export function dueForReplacement(
  states: PodState[],
  mayInterrupt: boolean,
): PodState[] {
  const outdated = states.filter(
    ({ pod, template }) =>
      template === 'outdated' && !pod?.metadata.deletionTimestamp,
  );
  if (states.every(state => state.isReady)) {
    return mayInterrupt ? outdated.slice(-1) : [];
  }
  const broken = outdated.filter(state => !state.isReady);
  const current = states.filter(({ template }) => template === 'current');
  if (current.length === 0 || current.some(state => state.isReady)) {
    return broken;
  }
  // A new member that runs without fault may only be waiting for a quorum.
  return current.every(state => isRunning(state) && restartsOf(state.pod) === 0)
    ? broken.filter(state => !isRunning(state))
    : [];
}

export async function deletePods(
  { objects }: StepContext,
  states: Array<Pick<PodState, 'pod'>>,
): Promise<void> {
  for (const { pod } of states) {
    if (pod) {
      await objects.remove(Kinds.Pod, pod.metadata);
    }
  }
}
