import { mayGrow } from '../../hosts/checks/room';
import { lacksRoom, whyUnscheduled } from '../../../kube/scheduling';
import { podsOf } from '../../../engine/workloads/pods';
import { isNewcomer, roomNeedIn } from './precedence';
import { waiting, type Step, type StepContext } from '../../../engine/Step';
import { stopPods } from '../../../engine/workloads/stopPods';

const FACTS_AGE_MS = 60_000;

/** Whether a new cluster must leave the host's room to one that exists. */
export async function mustYield(context: StepContext): Promise<boolean> {
  const { cluster, host } = context;
  const need = isNewcomer(cluster) && roomNeedIn(host.clusters.list());
  if (!need) {
    return false;
  }
  // Where a node may be added, a wait for room is routine, and no reason to stop pods that run.
  if (need === 'short' && !mayGrow(host, await host.facts(FACTS_AGE_MS))) {
    return true;
  }
  // A pod that waits for room would get it in the moment between the old pod and its replacement.
  const pods = [
    ...(await podsOf(context, 'datastore')).values(),
    ...(await podsOf(context, 'server')).values(),
  ];
  return (
    pods.some(pod => lacksRoom(whyUnscheduled(pod))) ||
    Boolean(
      cluster.status?.conditions.some(({ reason }) => reason === 'HostFull'),
    )
  );
}

/** Stands in for the datastore's step and all after it, while the cluster must yield. */
export const yieldStep: Step = {
  condition: 'DatastoreReady',
  needs: ['NamespaceReady'],
  async run(context) {
    await stopPods(context, ['server'], ['datastore']);
    return waiting(
      'HostFull',
      'The host is full, and a cluster that exists needs the room. This one starts after it.',
    );
  },
};
