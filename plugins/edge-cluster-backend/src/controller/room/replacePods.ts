import { canReplace } from '../../checks/room';
import { amountsOf } from '../../hosts/HostFacts';
import type { Component } from '../../model/names';
import { deletePods, type PodState, type RunningSet } from '../pods';
import { paced } from '../status';
import { changing, type StepContext, type Waiting } from '../Step';

const FACTS_AGE_MS = 2_000;

/** Replaces outdated pods, unless one that works would then find no room. The wait is for that case. */
export async function replacePods(
  context: StepContext,
  component: Exclude<Component, 'worker'>,
  set: RunningSet,
  due: PodState[],
): Promise<Waiting | undefined> {
  const { host, cluster, plan } = context;
  const working = due.find(({ isReady }) => isReady)?.pod;
  const next = set.spec?.template.spec;
  if (working && next && !plan.isUnclaimed) {
    const { name, namespace } = working.metadata;
    const pod = { name, namespace, placement: next, requests: amountsOf(next) };
    const hasVolume = Boolean(set.spec?.volumeClaimTemplates?.length);
    // A host that is too slow to be read must not hold up every restart.
    const facts = await host.facts(FACTS_AGE_MS).catch(() => undefined);
    if (facts && !canReplace(host, facts, pod, hasVolume)) {
      const condition =
        component === 'server' ? 'ServerReady' : 'DatastoreReady';
      return {
        ...changing(
          'NoRoomToRestart',
          `The pod ${name} goes on serving, since the host has no room to start it again. Add a node to the host, or delete clusters or put them to sleep.`,
        ),
        recheckInMs: paced(cluster, condition, FACTS_AGE_MS),
      };
    }
  }
  await deletePods(context, due);
  return undefined;
}
