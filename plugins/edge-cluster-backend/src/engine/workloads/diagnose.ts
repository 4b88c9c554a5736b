import type {
  CoreV1Event,
  V1ContainerStatus,
  V1PersistentVolumeClaim,
  V1Pod,
} from '@kubernetes/client-node';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, KubeObject, Stored } from '../../kube/objects';
import { whyUnscheduled } from '../../kube/scheduling';
import type { PodProgress } from '../../tenant/podProgress';
import { type NotReady, SHORT_STALL_MS, stalled, waiting } from '../results';
import { containersOf } from './pods';

const PULL_FAILURES = [
  'ErrImagePull',
  'ImagePullBackOff',
  'InvalidImageName',
  'ImageInspectError',
  'ErrImageNeverPull',
];
const START_FAILURES = ['CreateContainerConfigError', 'CreateContainerError'];
// Paths and flags are long too, but made of short lower-case words.
const PLAIN_WORDS = /^[/-]*[a-z0-9]{1,15}([/=_-]+[a-z0-9]{1,15})*[/=]?$/;
const RESTARTS_OF_A_LOOP = 3;
// A container that has run this long since its last exit is past that crash.
const RECOVERED_AFTER_MS = 60_000;
const EVENT_RECHECK_MS = 5_000;
const USUAL_START_MS = 60_000;

/** The line of a container's log that most likely names its cause of death, without anything that looks like a key or a token. */
export function lastWords(log: string = ''): string {
  const lines = log.split('\n').filter(line => line.trim() !== '');
  // k3s names its cause first, and then logs the errors of all that it stops.
  const line =
    lines.find(text => text.includes('Shutdown request received:')) ??
    lines.findLast(text =>
      /error|fatal|panic|fail|invalid|unknown/i.test(text),
    ) ??
    lines.at(-1) ??
    '';
  return line
    .replace(
      /\beyJ[\w.-]+|[\w+/=-]{32,}|\b[a-z0-9]{6}\.[a-z0-9]{16}\b/g,
      text => (PLAIN_WORDS.test(text) ? text : '[hidden]'),
    )
    .trim()
    .slice(0, 300);
}

/** A sentence, after a space, on what holds up one of a tenant's pods. Empty if no pod gives a cause. */
export function causeIn(pods: PodProgress[]): string {
  const pod = pods.find(({ obstacle, log }) => obstacle ?? log);
  return pod
    ? ` The pod ${pod.name} says: ${pod.obstacle ?? lastWords(pod.log)}`
    : '';
}

/** Adds the host's latest warning about the object, since some causes show only in events. */
export async function withLatestWarning(
  client: KubeClient,
  { metadata }: KubeObject,
  result: NotReady,
): Promise<NotReady> {
  // Failed probes are part of a normal start, and a pod's own status tells of scheduling.
  const fieldSelector = `involvedObject.uid=${metadata.uid},type=Warning,reason!=Unhealthy,reason!=FailedScheduling`;
  // Events only add detail, so a failure to read them is ignored.
  const events = await client
    .list<Stored<CoreV1Event>>(Kinds.Event, {
      namespace: metadata.namespace,
      fieldSelector,
    })
    .catch(() => []);
  const time = (event: Stored<CoreV1Event>): string =>
    String(event.lastTimestamp ?? event.metadata.creationTimestamp);
  const warning = events
    .sort((a, b) => time(a).localeCompare(time(b)))
    .at(-1)?.message;
  const message = warning
    ? `${result.message} The host says: ${warning.slice(0, 400)}`
    : result.message;
  return { ...result, message, recheckInMs: EVENT_RECHECK_MS };
}

function containerTrouble(
  pod: Stored<V1Pod>,
  container: V1ContainerStatus,
): NotReady | undefined {
  const subject = `The container ${container.name} of the pod ${pod.metadata.name}`;
  const { reason = '', message = '' } = container.state?.waiting ?? {};
  if (PULL_FAILURES.includes(reason)) {
    const { initContainers = [], containers = [] } = pod.spec ?? {};
    const image = [...initContainers, ...containers].find(
      ({ name }) => name === container.name,
    )?.image;
    return waiting(
      'ImagePullFailed',
      `${subject} cannot pull the image ${image}: ${message.slice(0, 400)}`,
      SHORT_STALL_MS,
    );
  }
  if (START_FAILURES.includes(reason)) {
    return waiting(
      'ContainerNotCreated',
      `${subject} cannot be created: ${message.slice(0, 400)}`,
      SHORT_STALL_MS,
    );
  }
  const exit = container.state?.terminated ?? container.lastState?.terminated;
  const startedAt = Date.parse(String(container.state?.running?.startedAt));
  // Code 255 with this reason is a restart of the host's node, not a crash.
  if (
    container.ready ||
    !exit ||
    exit.reason === 'Unknown' ||
    Date.now() - startedAt > RECOVERED_AFTER_MS
  ) {
    return undefined;
  }
  const words = lastWords(exit.message);
  const cause = `exit code ${exit.exitCode}${
    exit.reason === 'OOMKilled' ? ', out of memory' : ''
  }${words && `: ${words}`}`;
  return container.restartCount >= RESTARTS_OF_A_LOOP
    ? stalled(
        'CrashLoop',
        `${subject} is in a crash loop (${container.restartCount} restarts; ${cause}).`,
      )
    : waiting(
        'ContainerCrashed',
        `${subject} crashed and is being restarted (${cause}).`,
      );
}

async function claimTrouble(
  client: KubeClient,
  claim: Stored<V1PersistentVolumeClaim>,
): Promise<NotReady> {
  const subject = `The volume ${claim.metadata.name} is not bound`;
  const name = claim.spec?.storageClassName;
  if (!name) {
    const remedy =
      'Mark one as the default, set storageClassName in the profile, or use ephemeral storage.';
    return waiting(
      'NoStorageClass',
      `${subject}: the host has no default storage class. ${remedy}`,
      SHORT_STALL_MS,
    );
  }
  if (!(await client.get(Kinds.StorageClass, { name }))) {
    const result = waiting(
      'NoStorageClass',
      `${subject}: the host has no storage class "${name}".`,
      SHORT_STALL_MS,
    );
    return { ...result, recheckInMs: EVENT_RECHECK_MS };
  }
  return withLatestWarning(
    client,
    claim,
    waiting(
      'VolumePending',
      `${subject} yet: waiting for the storage class "${name}".`,
    ),
  );
}

/** Says why a pod is not ready. */
export async function diagnosePod(
  client: KubeClient,
  pod: Stored<V1Pod>,
  claim?: Stored<V1PersistentVolumeClaim>,
): Promise<NotReady> {
  const { name } = pod.metadata;
  const scheduling = whyUnscheduled(pod);
  // A volume that waits for its pod stays unbound while the pod fits nowhere, and is then not the cause.
  if (
    claim &&
    claim.status?.phase !== 'Bound' &&
    (!scheduling || /volume|storage/i.test(scheduling))
  ) {
    return claimTrouble(client, claim);
  }
  if (scheduling) {
    return waiting(
      'Unschedulable',
      `The pod ${name} cannot be scheduled: ${scheduling.slice(0, 400)}`,
    );
  }
  const { initContainerStatuses = [], containerStatuses = [] } =
    pod.status ?? {};
  const unfinished = initContainerStatuses.filter(
    ({ state }) => state?.terminated?.exitCode !== 0,
  );
  const troubles = [...unfinished, ...containerStatuses].flatMap(
    container => containerTrouble(pod, container) ?? [],
  );
  const starting = waiting('PodStarting', `The pod ${name} is starting.`);
  // Most reconciles of a create come here, and a pod that got this far so soon has no warning to tell.
  const isOnItsWay =
    containersOf(pod).some(({ state }) => state?.running) &&
    Date.now() - Date.parse(pod.metadata.creationTimestamp) < USUAL_START_MS;
  return (
    troubles[0] ??
    (isOnItsWay
      ? { ...starting, recheckInMs: EVENT_RECHECK_MS }
      : withLatestWarning(client, pod, starting))
  );
}
