import { z } from 'zod';
import { isTerminating } from '../../kube/errors';
import { isKubeError, ignoreStatus } from '../../kube/KubeApiError';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, resourcePath } from '../../kube/objects';
import { fieldValue } from '../../kube/selectors';
import { MIB } from '../../util/units';
import { checked, clipped, listOf } from '../../util/untrusted';
import { Pod, trimPod } from './trimPod';

// About ten times what a kubelet runs by default.
const MAX_NODE_BYTES = 2 * MIB;
const UNFINISHED = 'status.phase!=Succeeded,status.phase!=Failed';

/** Each field lists pods as `namespace/name`. */
export interface DrainProgress {
  /** Pods that a disruption budget does not let go yet. */
  held: string[];
  stopping: string[];
}

export interface RestartProgress extends DrainProgress {
  /** Pods that neither a controller nor the kubelet would start again. */
  finishing: string[];
}

const revivalSchema = z.object({
  metadata: z.object({
    ownerReferences: listOf(z.object({ controller: z.boolean().optional() })),
  }),
  spec: z.object({
    restartPolicy: clipped().optional(),
    volumes: listOf(z.object({ emptyDir: z.object({}).optional() })),
  }),
});

/** Who starts a pod again once its node has stopped. */
function reviverOf(
  item: unknown,
  keepsEmptyDirs: boolean,
): 'controller' | 'kubelet' | undefined {
  const { metadata, spec } = checked(revivalSchema, item, 'list of pods');
  const mustStay =
    keepsEmptyDirs && spec.volumes.some(({ emptyDir }) => emptyDir);
  if (
    !mustStay &&
    metadata.ownerReferences.some(({ controller }) => controller)
  ) {
    return 'controller';
  }
  return spec.restartPolicy === 'Never' ? undefined : 'kubelet';
}

function listPods<Row>(
  client: KubeClient,
  node: string,
  toRow: (pod: Pod, item: unknown) => Row,
): Promise<Row[]> {
  const fieldSelector = `spec.nodeName=${fieldValue(node)},${UNFINISHED}`;
  const maxBytes = node ? MAX_NODE_BYTES : undefined;
  return client.listAs(Kinds.Pod, { fieldSelector, maxBytes }, item => {
    const pod = trimPod(item);
    return pod.metadata.ownerReferences?.some(
      ({ kind }) => kind === 'DaemonSet' || kind === 'Node',
    )
      ? []
      : [toRow(pod, item)];
  });
}

/** The pods that need another node if this one is removed. With no name, those that have no node yet. */
export async function podsOn(client: KubeClient, node: string): Promise<Pod[]> {
  return listPods(client, node, pod => pod);
}

/** `annotations` lets a caller tell its own cordon from an admin's. */
export async function setCordon(
  client: KubeClient,
  name: string,
  unschedulable: boolean,
  annotations: Record<string, string | null> = {},
): Promise<void> {
  await ignoreStatus(
    404,
    client.patch(resourcePath(Kinds.Node, { name }), {
      metadata: { annotations },
      spec: { unschedulable },
    }),
  );
}

function nameOf({ metadata }: Pod): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** False if a disruption budget holds the pod. A dry run finds that out without evicting. */
async function evict(
  client: KubeClient,
  { metadata }: Pod,
  isDryRun: boolean = false,
): Promise<boolean> {
  const { name, namespace, deletionTimestamp } = metadata;
  if (deletionTimestamp) {
    return true;
  }
  try {
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
    };
    await ignoreStatus(
      404,
      client.text({
        method: 'POST',
        path: `${resourcePath(Kinds.Pod, metadata)}/eviction`,
        query: { dryRun: isDryRun ? 'All' : undefined },
        body,
      }),
    );
    return true;
  } catch (error) {
    if (isTerminating(error)) {
      return true;
    }
    // A pod under two budgets gets a 500.
    if (isKubeError(error, 429, 500)) {
      return false;
    }
    throw error;
  }
}

/** Asks each pod on a cordoned node to leave. Repeat it until both lists are empty. */
export async function evictPods(
  client: KubeClient,
  node: string,
): Promise<DrainProgress> {
  const progress: DrainProgress = { held: [], stopping: [] };
  for (const pod of await podsOn(client, node)) {
    const isLeaving = await evict(client, pod);
    progress[isLeaving ? 'stopping' : 'held'].push(nameOf(pod));
  }
  return progress;
}

/** Like `evictPods`, for a node that only restarts. An eviction would destroy a pod that has no controller, so such a pod stays bound to the node. With `keepsEmptyDirs`, so does one that has an emptyDir volume. */
export async function evictForRestart(
  client: KubeClient,
  node: string,
  { keepsEmptyDirs = false }: { keepsEmptyDirs?: boolean } = {},
): Promise<RestartProgress> {
  const progress: RestartProgress = { held: [], stopping: [], finishing: [] };
  const pods = await listPods(client, node, (pod, item) => ({
    pod,
    reviver: reviverOf(item, keepsEmptyDirs),
  }));
  for (const { pod, reviver } of pods) {
    const stays = reviver !== 'controller' && !pod.metadata.deletionTimestamp;
    if (stays && !reviver) {
      progress.finishing.push(nameOf(pod));
    } else if (!(await evict(client, pod, stays))) {
      progress.held.push(nameOf(pod));
    } else if (!stays) {
      progress.stopping.push(nameOf(pod));
    }
  }
  return progress;
}

/** Undefined once no pod is left to wait for. */
export function whyNotDrained({
  held,
  stopping,
  finishing,
}: RestartProgress): string | undefined {
  if (held.length > 0) {
    return `a disruption budget holds the pod ${held[0]}`;
  }
  if (finishing.length > 0) {
    return `waiting for the pod ${finishing[0]} to finish, since it would not be started again`;
  }
  return stopping[0] && `the pod ${stopping[0]} is stopping`;
}
