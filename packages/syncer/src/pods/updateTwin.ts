import { SYNCED_LABELS } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Context } from '../Context.ts';
import { Kinds, pathOf, pick, type Pod } from '../kube/objects.ts';
import { hashOf, LABEL_PREFIX } from '../names.ts';
import { HASH_ANNOTATION } from '../twins.ts';
import { hostContainer, hostPodMetadata } from './hostPod.ts';

/** What can change in a pod that runs. */
function changeable(context: Context, pod: Pod): Pod {
  const { containers, initContainers, activeDeadlineSeconds } = pod.spec;
  return {
    metadata: hostPodMetadata(context, pod),
    spec: {
      activeDeadlineSeconds,
      containers: containers.map(each => pick(each, ['name', 'image'])),
      initContainers: initContainers?.map(each =>
        pick(each, ['name', 'image']),
      ),
    },
  };
}

/** The host's admission may rewrite an image, so a twin is compared by a hash of what the syncer asked for. */
export function changeStamp(
  context: Context,
  pod: Pod,
): Record<string, string> {
  const { metadata, spec } = changeable(context, pod);
  return { [HASH_ANNOTATION]: `${hashOf(metadata)} ${hashOf(spec)}` };
}

function isOurs(label: string): boolean {
  return (
    label.startsWith(LABEL_PREFIX) ||
    Object.values<string>(SYNCED_LABELS).includes(label)
  );
}

/** Passes on a pod's new labels, annotations, images and deadline. */
export async function updateTwin(
  context: Context,
  pod: Pod,
  twin: Pod,
): Promise<void> {
  const stamp = changeStamp(context, pod);
  const last = twin.metadata.annotations?.[HASH_ANNOTATION];
  if (last === stamp[HASH_ANNOTATION]) {
    return;
  }
  const { metadata, spec } = changeable(context, pod);
  const former = Object.keys(twin.metadata.labels ?? {}).filter(isOurs);
  const labels = {
    ...Object.fromEntries(former.map(label => [label, null])),
    ...metadata.labels,
  };
  const annotations = { ...metadata.annotations, ...stamp };
  context.host.pods.observe(
    await context.hostApi.patch<Pod>(
      pathOf(Kinds.Pod, twin.metadata),
      {
        metadata: { uid: twin.metadata.uid, labels, annotations },
        // Sending an image that the host has rewritten would restart its container.
        spec: last?.endsWith(hashOf(spec)) ? undefined : spec,
      },
      'strategic',
    ),
  );
}

/** The containers of `kubectl debug` that have yet to run. One that ran in an earlier twin does not run again. */
export function newDebugContainers(
  { spec, status }: Pod,
  twin: Pod,
): NonNullable<Pod['spec']['ephemeralContainers']> {
  const known = [
    ...(twin.spec.ephemeralContainers ?? []),
    ...(status?.ephemeralContainerStatuses ?? []),
  ].map(({ name }) => name);
  return (spec.ephemeralContainers ?? []).filter(
    ({ name }) => !known.includes(name),
  );
}

export async function addDebugContainers(
  context: Context,
  pod: Pod,
  twin: Pod,
): Promise<void> {
  const ephemeralContainers = await Promise.all(
    newDebugContainers(pod, twin).map(each =>
      hostContainer(context, pod, each),
    ),
  );
  context.host.pods.observe(
    await context.hostApi.patch<Pod>(
      pathOf(Kinds.Pod, twin.metadata, 'ephemeralcontainers'),
      { spec: { ephemeralContainers } },
      'strategic',
    ),
  );
}
