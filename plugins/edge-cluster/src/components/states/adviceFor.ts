import type {
  ClusterStatus,
  Reason,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { phaseTone, type Tone } from '../common/tones';
import { adviceMessages } from '../../messages/advice';

export type Advice = keyof typeof adviceMessages;

/** These reasons always mean trouble. The others can be ordinary waits, and get advice only once the cluster is Stalled. */
const FAULTS: readonly string[] = [
  'ImagePullFailed',
  'NoStorageClass',
  'Unschedulable',
  'CrashLoop',
  'AddonFailed',
  'StoreUnavailable',
  'TargetUnavailable',
] satisfies Reason[];

function hasAdvice(reason: string): reason is Advice {
  return Object.keys(adviceMessages).includes(reason);
}

/** The advice for the cause that the status message names, if that cause is a fault. */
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

/** The phase's tone, except that a fault during Provisioning or Updating does not look like progress. */
export function statusTone(status: ClusterStatus): Tone {
  const tone = phaseTone(status.phase);
  return tone === 'busy' && adviceFor(status) ? 'warning' : tone;
}
