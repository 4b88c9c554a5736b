import { DONE, waiting } from '../../../engine/results';
import { mayGrow } from '../../hosts';
import { lacksRoom, whyUnscheduled } from '../../../kube/scheduling';
import { podsOf } from '../../../engine/workloads/pods';
import { isNewcomer, roomNeedIn } from './precedence';
import { type Step, type StepContext } from '../../../engine/Step';
import { noneReady, stopPods } from '../../../engine/workloads/stopPods';

const FACTS_AGE_MS = 60_000;

/** Whether a new cluster must leave the host's room to one that exists. */
async function mustYield(context: StepContext): Promise<boolean> {
  const { cluster, host } = context;
  const need = roomNeedIn(host.clusters.list());
  if (!need) {
    return false;
  }
  // Where a node may be added, a wait for room is routine, and no reason to stop pods that run.
  if (need === 'short' && !mayGrow(host, await host.facts(FACTS_AGE_MS))) {
    return true;
  }
  // This cluster's unscheduled pods must stop, or they would take the room that a restarting cluster frees for a moment.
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

/** On a full host, keeps a new cluster's pods stopped while a cluster that has served needs the room. */
export const hostRoomStep: Step = {
  condition: 'HostHasRoom',
  transient: true,
  modes: ['Running', 'ControlPlaneOnly'],
  needs: ['NamespaceReady'],
  appliesTo: ({ cluster }) => isNewcomer(cluster),
  async run(context) {
    if (!(await mustYield(context))) {
      return DONE;
    }
    await stopPods(context, ['server'], ['datastore']);
    return {
      ...waiting(
        'HostFull',
        'The host is full, and a cluster that exists needs the room. This one starts after it.',
      ),
      status: noneReady(context.status, 'servers'),
    };
  },
};
