import type { ClusterStatus } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { adviceMessages } from '../../../messages/advice';

export type Advice = keyof typeof adviceMessages;

/** Trouble from the start. Other reasons are passing waits too, and call for advice only once they last. */
const FAULTS = [
  'ImagePullFailed',
  'NoStorageClass',
  'Unschedulable',
  'CrashLoop',
  'AddonFailed',
  'StoreUnavailable',
  'TargetUnavailable',
];

function hasAdvice(reason: string): reason is Advice {
  return Object.keys(adviceMessages).includes(reason);
}

/** What to do about the cause that the status's message names, if it is trouble. */
export function adviceFor(status: ClusterStatus): Advice | undefined {
  const { phase, message, conditions } = status;
  if (phase === 'Unknown') {
    return 'HostUnreachable';
  }
  const ready = conditions.find(({ type }) => type === 'Ready');
  // The conditions trail a change that the controller has not seen yet.
  if (ready?.status !== 'False' || ready.message !== message) {
    return undefined;
  }
  const { reason } = ready;
  const isStalled = conditions.some(
    one => one.type === 'Stalled' && one.status === 'True',
  );
  if (hasAdvice(reason)) {
    return isStalled || FAULTS.includes(reason) ? reason : undefined;
  }
  if (!isStalled) {
    return undefined;
  }
  return phase === 'Deleting' ? 'DeleteHeld' : 'Stalled';
}
