import { Kinds } from '../../kube/objects';
import { clusterNamespace, type EdgeCluster } from '../../model/EdgeCluster';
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

/** Closes the backend's own watches and connections, which would keep a server from stopping. */
export function disconnect(
  { runtime, tenants }: Pick<ReconcileContext, 'runtime' | 'tenants'>,
  cluster: EdgeCluster,
): void {
  runtime.forgetTenant();
  tenants.drop(clusterNamespace(cluster), cluster.metadata.uid);
}

/** Stops each group of components once the group before has stopped. Gives the name of a pod that is left, if there is one. */
export async function stopPods(
  context: StepContext,
  ...groups: Component[][]
): Promise<string | undefined> {
  disconnect(context, context.cluster);
  for (const components of groups) {
    const left = await Promise.all(
      components.map(component => stopComponent(context, component)),
    );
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
