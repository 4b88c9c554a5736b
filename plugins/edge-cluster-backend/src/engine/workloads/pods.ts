import type {
  V1ContainerStatus,
  V1PersistentVolumeClaim,
  V1Pod,
  V1StatefulSet,
} from '@kubernetes/client-node';
import {
  NEEDS_ANNOTATION,
  volumeName,
} from '../../distributions/common/statefulSet';
import { hasCondition, Kinds, Stored } from '../../kube/objects';
import { clusterNamespace, type EdgeCluster } from '../../model/EdgeCluster';
import { Component, ordinalOf } from '../../model/names';
import { hashOf } from '../../util/json';
import type { HostObjects } from '../HostObjects';
import type { StepContext } from '../Step';

export type StatefulSet = Stored<V1StatefulSet>;
export type VolumeClaim = Stored<V1PersistentVolumeClaim>;

/** One ordinal of a StatefulSet, and its pod if it has one. */
export interface PodState {
  ordinal: number;
  pod?: Stored<V1Pod>;
  isReady: boolean;
  /** `unknown` until the host has taken in the StatefulSet's last change. */
  template: 'current' | 'outdated' | 'unknown';
}

/** Where a cluster's pods are. A step's context is one. */
export interface PodScope {
  plan: { namespace: string };
  objects: HostObjects;
}

export function podScope(cluster: EdgeCluster, objects: HostObjects): PodScope {
  return { plan: { namespace: clusterNamespace(cluster) }, objects };
}

export function setOf(
  { plan: { namespace }, objects }: PodScope,
  name: Component,
): Promise<StatefulSet | undefined> {
  return objects.get<V1StatefulSet>(Kinds.StatefulSet, { name, namespace });
}

/** Whether the host's StatefulSet controller has seen the last change. */
export function isObserved(set: StatefulSet | undefined): boolean {
  return set?.status?.observedGeneration === set?.metadata.generation;
}

/** A component's pods by ordinal, terminating ones included. */
export async function podsOf(
  { plan, objects }: PodScope,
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

/** A component's volume claims by ordinal, terminating ones included. */
export async function volumeClaimsOf(
  { plan, objects }: StepContext,
  component: Component,
): Promise<Map<number, VolumeClaim>> {
  const claims = await objects.list<V1PersistentVolumeClaim>(
    Kinds.PersistentVolumeClaim,
    plan.namespace,
  );
  const ordinalOfClaim = ({ metadata }: VolumeClaim): number =>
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

/** The states of the set's first `count` ordinals. */
export async function podStates(
  context: StepContext,
  component: Component,
  set: StatefulSet,
  count: number = set.spec?.replicas ?? 0,
): Promise<PodState[]> {
  const pods = await podsOf(context, component);
  const templateOf = (pod?: Stored<V1Pod>): PodState['template'] => {
    if (!isObserved(set)) {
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

/** The statuses of a pod's containers, init containers and sidecars included. */
export function containersOf(
  pod: Pick<V1Pod, 'status'> | undefined,
): V1ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [] } =
    pod?.status ?? {};
  return [...initContainerStatuses, ...containerStatuses];
}

/** A hash that changes whenever a container of these components starts again. */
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

/** Whether the pod's container has begun its first run in the last few seconds. */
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
 * The outdated pods to replace now. A ready pod is replaced only while all pods are ready, highest ordinal first.
 * Unready pods are replaced at once, unless no pod has become ready on the new template: the old ones may be all that can still recover.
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
  { objects }: PodScope,
  states: Array<Pick<PodState, 'pod'>>,
): Promise<void> {
  for (const { pod } of states) {
    if (pod) {
      await objects.remove(Kinds.Pod, pod.metadata);
    }
  }
}
