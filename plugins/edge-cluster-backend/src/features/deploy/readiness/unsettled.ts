import type { ResourceType } from '../../../kube/objects';
import { conditionOf, type Live, readyAtOf, writtenAtOf } from './Live';
import type { NamespacePods, Pod } from './NamespacePods';
import { pending, type Verdict } from './Verdict';

// The kubelet takes up to 2 s to report that a container has ended, and times are in whole seconds.
const SETTLE_MS = 3_000;
const SETTLE_AFTER_CRASH_MS = 10_000;
// A longer delay comes from a node's wrong clock, or from a later change to the pod's status.
const MAX_DELAY_MS = 30_000;

function isYoung(pod: Pod): boolean {
  const readyAt = readyAtOf(pod.status.conditions);
  const reportedAt = writtenAtOf(pod, 'status') || readyAt;
  const delay = reportedAt - readyAt;
  // A busy node that was late to report the start takes up to twice as long to notice and report the end.
  const allowance = delay > 0 && delay <= MAX_DELAY_MS ? 2 * delay : 0;
  const hasCrashed = pod.status.containerStatuses.some(
    each => each.restartCount,
  );
  // The API server's clock may be far ahead.
  const age = Math.abs(Date.now() - reportedAt);
  return age < (hasCrashed ? SETTLE_AFTER_CRASH_MS : SETTLE_MS) + allowance;
}

/** A container with no readiness probe counts as ready for a moment even if it crashes at once, so its pod must first stay up. */
export async function unsettled(
  { type, live }: { type: ResourceType; live: Live },
  pods: NamespacePods,
): Promise<Verdict | undefined> {
  const { containers } = live.spec.template.spec;
  if (type.kind !== 'Pod' && containers.every(each => each.readinessProbe)) {
    return undefined;
  }
  const active = (await pods.of(type, live)).filter(
    ({ status: { phase } }) => phase !== 'Succeeded' && phase !== 'Failed',
  );
  for (const pod of active) {
    // A workload still counts a pod that has crashed, until its controller sees that.
    if (!conditionOf(pod, 'Ready')) {
      return pending(`The pod ${pod.metadata.name} is not ready.`);
    }
    if (isYoung(pod)) {
      return pending(`The pod ${pod.metadata.name} has only just started.`);
    }
  }
  return undefined;
}
