import type { ResourceType } from '../../../kube/objects';
import { type Circumstances, RETRY_MS } from './Circumstances';
import { conditionOf, type Live, timeOf } from './Live';
import { NamespacePods, Pod, Warning } from './NamespacePods';
import { failed, pending, type Verdict } from './Verdict';
import { claimCauseOf } from './warningCause';

type Container = Pod['status']['containerStatuses'][number];

// The kubelet restarts a container at once, and then after 10 s.
const MIN_RESTARTS = 2;
// A pod that has become ready takes a moment to get its Service's traffic.
const ROUTING_MS = 5_000;
// One workload's pods nearly always fail in the same way.
const MAX_PODS = 20;
const NEVER_STARTS = ['InvalidImageName', 'ErrImageNeverPull'];
const STARTING = ['ContainerCreating', 'PodInitializing', 'CrashLoopBackOff'];
// The kubelet also repeats a bare reason, such as "Error: ImagePullBackOff", while it only waits, which is no new attempt.
const FAILED_ATTEMPT =
  /^Failed to pull image|^Error: (?!\w+$)|^MountVolume.*(not found|non-existent)/;
const NO_SUCH_IMAGE = /^Failed to pull image.*(not found|manifest unknown)/;

function crashOf(
  { ready, restartCount, state, lastState }: Container,
  notBefore: number,
): Verdict | undefined {
  const run = state.terminated ?? lastState.terminated;
  const hasFinished = state.terminated?.exitCode === 0 && restartCount === 0;
  const isDown = Boolean(state.terminated ?? state.waiting);
  if (ready || !run || hasFinished) {
    return undefined;
  }
  const why = run.reason && run.reason !== 'Error' ? ` (${run.reason})` : '';
  const again =
    isDown && restartCount > 0
      ? ', and is in a crash loop (CrashLoopBackOff)'
      : '';
  const said = run.message?.trim() ? `: ${run.message.trim()}` : '.';
  // A container that could not be started has no time of its start.
  const triedAt = timeOf(run.startedAt) || timeOf(run.finishedAt);
  return {
    ...pending(`ended with code ${run.exitCode}${why}${again}${said}`),
    isStuck: isDown && restartCount >= MIN_RESTARTS && triedAt > notBefore,
  };
}

function obstacleOf(
  { state: { waiting } }: Container,
  warnings: Warning[],
  { since, notBefore }: { since: number; notBefore: number },
): Verdict | undefined {
  if (!waiting || waiting.reason === 'CrashLoopBackOff') {
    return undefined;
  }
  const attempt = warnings.find(({ message }) => FAILED_ATTEMPT.test(message));
  const own = STARTING.includes(waiting.reason ?? '')
    ? warnings[0]?.message
    : waiting.message ?? waiting.reason;
  const cause = attempt?.message ?? own;
  if (!cause) {
    return undefined;
  }
  const message = `cannot start: ${cause}`;
  const lastTry = timeOf(attempt?.lastTimestamp);
  return NEVER_STARTS.includes(waiting.reason ?? '') ||
    (NO_SUCH_IMAGE.test(cause) && lastTry >= since)
    ? failed(message)
    : {
        ...pending(message),
        isStuck: lastTry >= Math.max(since + RETRY_MS, notBefore),
      };
}

/** Why a pod has no node. With shared nodes, the message is the host's. */
async function unplaced(
  pod: Pod,
  pods: NamespacePods,
  message: string,
  { waitedMs, schedulingMs }: { waitedMs: number; schedulingMs: number },
): Promise<Verdict> {
  // No new node helps a pod that a quota keeps out.
  const limitMs = /exceeded quota/.test(message) ? RETRY_MS : schedulingMs;
  return {
    ...pending(`The pod ${pod.metadata.name} cannot be scheduled: ${message}`),
    isStuck:
      waitedMs > limitMs &&
      // A volume can take minutes to be made.
      !/unbound/.test(message) &&
      !(await pods.isRoomComing(pod)),
  };
}

async function troubleOf(
  pod: Pod,
  pods: NamespacePods,
  circumstances: Circumstances,
): Promise<Verdict | undefined> {
  const { changedAt, helpedAt, schedulingMs } = circumstances;
  const { metadata, status } = pod;
  const subject = `The pod ${metadata.name}`;
  const placed = status.conditions.find(({ type }) => type === 'PodScheduled');
  const since = Math.max(changedAt, timeOf(placed?.lastTransitionTime));
  // On shared nodes, the host would refuse every pod of that template.
  if (placed?.reason === 'Refused') {
    return failed(`${subject} is refused: ${placed.message}`);
  }
  if (status.phase === 'Failed' && status.message) {
    return pending(`${subject} has failed: ${status.message}`);
  }
  const claim = await claimCauseOf(pod, pods, circumstances);
  if (claim) {
    return claim;
  }
  if (placed?.status === 'False' && placed.reason !== 'SchedulingGated') {
    const message = placed.message ?? String(placed.reason);
    const waitedMs = Date.now() - since;
    return unplaced(pod, pods, message, { waitedMs, schedulingMs });
  }
  const containers = [
    ...status.initContainerStatuses,
    ...status.containerStatuses,
  ];
  if (status.phase === 'Succeeded' || containers.every(({ ready }) => ready)) {
    return undefined;
  }
  const warnings = await pods.warningsAbout(metadata.uid);
  const lastHelpAt = Math.max(helpedAt, await pods.lastHelpFor(pod));
  const notBefore = Math.max(changedAt, lastHelpAt + ROUTING_MS);
  for (const container of containers) {
    const { name, state } = container;
    const crash = crashOf(container, notBefore);
    const trouble =
      state.waiting?.reason === 'PodInitializing' && container !== containers[0]
        ? undefined
        : obstacleOf(container, warnings, { since, notBefore }) ?? crash;
    if (trouble) {
      return {
        ...trouble,
        message: `${subject}'s container ${name} ${trouble.message}`,
        ...(trouble === crash && { container: name }),
      };
    }
  }
  const probe = warnings.find(({ reason }) => reason === 'Unhealthy');
  return probe && pending(`${subject} is not ready: ${probe.message}`);
}

/** Why the controller cannot create a workload's pods. */
async function refusalOf(
  type: ResourceType,
  live: Live,
  pods: NamespacePods,
  { changedAt, helpedAt }: Circumstances,
): Promise<Verdict | undefined> {
  const creator = await pods.creatorOf(type, live.metadata);
  const refusal = (await pods.warningsAbout(creator)).find(
    ({ reason, lastTimestamp }) =>
      reason === 'FailedCreate' && timeOf(lastTimestamp) >= changedAt,
  );
  return (
    refusal && {
      ...pending(refusal.message),
      isStuck:
        timeOf(refusal.lastTimestamp) >=
        Math.max(changedAt + RETRY_MS, helpedAt + ROUTING_MS),
    }
  );
}

function severity({ state, isStuck }: Verdict): number {
  return state === 'Failed' ? 2 : Number(Boolean(isStuck));
}

/** Adds the cause in its pods to the verdict on a workload that is not ready. */
export async function withPodCause(
  verdict: Verdict,
  { type, live }: { type: ResourceType; live: Live },
  pods: NamespacePods,
  circumstances: Circumstances,
): Promise<Verdict> {
  const own = await pods.of(type, live);
  const troubles: Verdict[] = [];
  const unready = own.filter(pod => !conditionOf(pod, 'Ready'));
  for (const pod of unready.slice(0, MAX_PODS)) {
    const trouble = await troubleOf(pod, pods, circumstances);
    troubles.push(...(trouble ? [{ ...trouble, pod: pod.metadata.name }] : []));
  }
  const cause =
    troubles.sort((a, b) => severity(b) - severity(a))[0] ??
    (own.length === 0 && (await refusalOf(type, live, pods, circumstances)));
  if (!cause) {
    return verdict;
  }
  if (verdict.state === 'Failed') {
    const headline = verdict.message?.replace(/\.?$/, '.');
    return { ...cause, ...failed(`${headline} ${cause.message}`) };
  }
  // A Job's own backoffLimit says how often it may crash.
  return type.kind === 'Job' && cause.container
    ? { ...cause, isStuck: false }
    : cause;
}
