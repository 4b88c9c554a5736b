import { Kinds } from '../../kube/objects';
import type { Component } from '../../model/names';
import { deletePods, podsOf, setOf } from './pods';
import type { StepContext } from '../Step';

/** Returns the names of the pods that are left. */
async function stop(
  context: StepContext,
  component: Component,
): Promise<string[]> {
  let set = await setOf(context, component);
  const pods = [...(await podsOf(context, component)).values()];
  if (!set) {
    // They have been left without a set that was being made anew.
    await deletePods(
      context,
      pods.map(pod => ({ pod })),
    );
  } else if (set.spec?.replicas !== 0) {
    set = await context.objects.patch(Kinds.StatefulSet, set.metadata, {
      spec: { replicas: 0 },
    });
  }
  // Until the host has seen the change, it may still be making a pod.
  const isSeen = set?.status?.observedGeneration === set?.metadata.generation;
  const names = pods.map(({ metadata }) => metadata.name);
  return names.length === 0 && (!isSeen || set?.status?.replicas)
    ? [`the ${component} pods`]
    : names;
}

/** Stops each group once the one before has stopped. Returns a pod that is left, if there is one. */
export async function stopPods(
  context: StepContext,
  ...groups: Component[][]
): Promise<string | undefined> {
  const { runtime, tenants, plan, record, cluster } = context;
  runtime.forgetTenant();
  tenants.drop(plan.namespace, cluster.metadata.uid);
  record.servers &&= { ...record.servers, ready: 0 };
  for (const components of groups) {
    if (components.includes('worker')) {
      record.workers &&= { ...record.workers, ready: 0 };
    }
    const left = await Promise.all(
      components.map(component => stop(context, component)),
    );
    const [first] = left.flat();
    if (first) {
      return first;
    }
  }
  return undefined;
}
