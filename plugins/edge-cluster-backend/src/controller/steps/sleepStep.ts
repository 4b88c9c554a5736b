import { Kinds } from '../../kube/objects';
import type { Component } from '../../model/names';
import { deletePods, podsOf, setOf } from '../pods';
import { changing, Step, StepContext } from '../Step';

// A server cannot stop cleanly without its datastore.
const ORDER: Component[][] = [['worker', 'server'], ['datastore']];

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

/** Stands in for the datastore's step and all after it, while the spec says to sleep. */
export const sleepStep: Step = {
  condition: 'DatastoreReady',
  needs: ['NamespaceReady'],
  async run(context) {
    const { memory, tenants, plan, record } = context;
    memory.forgetTenant();
    tenants.drop(plan.namespace);
    record.servers &&= { ...record.servers, ready: 0 };
    record.workers &&= { ...record.workers, ready: 0 };
    record.datastore &&= { ...record.datastore, ready: 0 };
    record.addons &&= record.addons.map(addon => ({
      ...addon,
      running: false,
    }));
    for (const components of ORDER) {
      const left = await Promise.all(
        components.map(component => stop(context, component)),
      );
      const [first] = left.flat();
      if (first) {
        return changing(
          'FallingAsleep',
          `Going to sleep: waiting for ${first} to stop.`,
        );
      }
    }
    return { outcome: 'asleep' };
  },
};
