import { isKubeError, unless } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, resourcePath } from '../kube/objects';
import { fieldValue } from '../kube/selectors';
import { MIB } from '../kube/TenantAllowance';
import { Pod, trimPod } from './trimPod';

export type { Pod };

// About ten times what a kubelet runs by default.
const HEAVIEST_NODE = 2 * MIB;

/** Each is a list of `namespace/name`. */
export interface DrainProgress {
  /** Pods that a disruption budget does not let go yet. */
  held: string[];
  stopping: string[];
}

/** The pods that would have to go elsewhere if the node went. With no name, those that have no node yet. */
export async function podsOn(client: KubeClient, node: string): Promise<Pod[]> {
  const fieldSelector = `spec.nodeName=${fieldValue(
    node,
  )},status.phase!=Succeeded,status.phase!=Failed`;
  const heaviest = node ? HEAVIEST_NODE : undefined;
  return client.listAs(Kinds.Pod, { fieldSelector, heaviest }, item => {
    const pod = trimPod(item);
    return pod.metadata.ownerReferences?.some(
      ({ kind }) => kind === 'DaemonSet' || kind === 'Node',
    )
      ? []
      : [pod];
  });
}

/** `annotations` lets a caller tell its own cordon from an admin's. */
export async function setCordon(
  client: KubeClient,
  name: string,
  unschedulable: boolean,
  annotations: Record<string, string | null> = {},
): Promise<void> {
  await unless(
    404,
    client.patch(resourcePath(Kinds.Node, { name }), {
      metadata: { annotations },
      spec: { unschedulable },
    }),
  );
}

async function evict(client: KubeClient, { metadata }: Pod): Promise<boolean> {
  const { name, namespace } = metadata;
  try {
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
    };
    await unless(
      404,
      client.text({
        method: 'POST',
        path: `${resourcePath(Kinds.Pod, metadata)}/eviction`,
        body,
      }),
    );
    return true;
  } catch (error) {
    if (isKubeError(error, 403) && error.message.includes('being terminated')) {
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
    const leaving =
      pod.metadata.deletionTimestamp || (await evict(client, pod));
    progress[leaving ? 'stopping' : 'held'].push(
      `${pod.metadata.namespace}/${pod.metadata.name}`,
    );
  }
  return progress;
}
