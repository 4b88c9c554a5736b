import { Kinds } from '../../kube/objects';
import {
  clusterNamespace,
  type EdgeCluster,
  podNamespaceOf,
} from '../../model/EdgeCluster';
import type { Component } from '../../model/names';
import type { ReconcileContext } from '../ReconcileContext';
import {
  deletePods,
  isObserved,
  type PodScope,
  podsOf,
  setOf,
  type StatefulSet,
} from './pods';
import type { StatusPatch, StepContext } from '../Step';
import { deleteSyncedPods } from './syncedPods';

const SYNCED_PODS_POLL_MS = 500;

/** Scales a component. Gives its StatefulSet, if it has one. */
export async function scale(
  context: PodScope,
  component: Component,
  replicas: number,
): Promise<StatefulSet | undefined> {
  const set = await setOf(context, component);
  return !set || set.spec?.replicas === replicas
    ? set
    : context.objects.patch(Kinds.StatefulSet, set.metadata, {
        spec: { replicas },
      });
}

/** Scales a component to zero. Gives the name of a pod that is left, if there is one. */
export async function stopComponent(
  context: PodScope,
  component: Component,
): Promise<string | undefined> {
  const pods = [...(await podsOf(context, component)).values()];
  const set = await scale(context, component, 0);
  if (!set) {
    // A StatefulSet that was being recreated has left these pods behind.
    await deletePods(
      context,
      pods.map(pod => ({ pod })),
    );
  }
  // Until the host has seen the change, it may still be making a pod.
  const mayHavePods = !isObserved(set) || set?.status?.replicas;
  return (
    pods[0]?.metadata.name ??
    (mayHavePods ? `the ${component} pods` : undefined)
  );
}

/** Stops a cluster's pods on shared nodes, and keeps their claims and Services. Says what is left, if anything is. */
export async function stopSharedNodes(
  scope: PodScope,
): Promise<string | undefined> {
  const { plan, objects } = scope;
  // A syncer that still runs would take the deletions for evictions, and replace the pods.
  const syncer = await stopComponent(scope, 'syncer');
  const name = podNamespaceOf(plan.namespace);
  if (syncer || !(await objects.get(Kinds.Namespace, { name }))) {
    return syncer;
  }
  return (await deleteSyncedPods(objects.client, name)) > 0
    ? "the cluster's pods"
    : undefined;
}

/** Closes the backend's own watches and connections, which would keep a server from stopping. */
export function disconnect(
  { runtime, tenants }: Pick<ReconcileContext, 'runtime' | 'tenants'>,
  cluster: EdgeCluster,
): void {
  runtime.forgetTenant();
  tenants.drop(clusterNamespace(cluster), cluster.metadata.uid);
}

/** Stops each group of components once the group before has stopped, and shared nodes with the servers. Gives the name of a pod that is left, if there is one. */
export async function stopPods(
  context: StepContext,
  ...groups: Component[][]
): Promise<string | undefined> {
  disconnect(context, context.cluster);
  for (const components of groups) {
    const [shared, ...own] = await Promise.all([
      components.includes('server') ? stopSharedNodes(context) : undefined,
      ...components.map(component => stopComponent(context, component)),
    ]);
    if (shared) {
      context.runtime.wakeIn(SYNCED_PODS_POLL_MS);
    }
    const left = [...own, shared];
    if (left.some(Boolean)) {
      return left.find(Boolean);
    }
  }
  return undefined;
}

/** The patch that shows these components with no ready pod. */
export function noneReady(
  status: StatusPatch,
  ...parts: Array<'servers' | 'workers' | 'datastore'>
): StatusPatch {
  return Object.fromEntries(
    parts.map(part => [part, status[part] && { ...status[part], ready: 0 }]),
  );
}
