import type { PodRow } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Tone } from '../../../components/common/tones';

const STARTING =
  /^(Pending|ContainerCreating|PodInitializing|SchedulingGated|Init:\d+\/\d+)$/;
const ENDING = /^(Completed|Succeeded|Terminating)$/;

/** The colour of a pod's dot. Reasons for failure are open-ended, so any unknown status is one. */
export function podTone({
  status,
  ready,
  restarting,
}: Pick<PodRow, 'status' | 'ready' | 'restarting'>): Tone {
  if (status === 'Running') {
    const [readyCount, total] = ready.split('/');
    return readyCount === total ? 'ok' : 'warning';
  }
  if (STARTING.test(status)) {
    return 'busy';
  }
  // A pod that keeps exiting with code 0 reads Completed between its runs.
  if (restarting && status === 'Completed') {
    return 'error';
  }
  return ENDING.test(status) ? 'neutral' : 'error';
}
