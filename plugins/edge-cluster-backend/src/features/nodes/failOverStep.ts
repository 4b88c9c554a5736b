import { z } from 'zod';
import { DEFAULT_TOLERATION_SECONDS } from '../../distributions/common/apiServerConfig';
import { DONE } from '../../engine/results';
import { outputOf, type Step } from '../../engine/Step';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { fieldValue } from '../../kube/selectors';
import { isWorkerNode } from '../../model/names';
import { optionally } from '../../tenant/optionally';
import {
  checked,
  clipped,
  listOf,
  optionalTime,
  textMap,
} from '../../util/untrusted';

const DOWN_TAINT = /^node\.kubernetes\.io\/(not-ready|unreachable)$/;
/** Kubernetes' own default. */
const FAIL_OVER_AFTER_MS = 5 * 60_000;
const CHECK_EVERY_MS = 30_000;

const nodeSchema = z.object({
  metadata: z.object({ name: clipped(), labels: textMap(256) }),
  spec: z.object({
    taints: listOf(
      z.object({
        key: clipped(317),
        effect: clipped(),
        timeAdded: optionalTime,
      }),
      20,
    ),
  }),
});

const podSchema = z.object({
  metadata: z.object({
    name: clipped(),
    namespace: clipped(),
    uid: clipped(),
    deletionTimestamp: optionalTime,
    ownerReferences: listOf(z.object({ kind: clipped() }), 10),
  }),
  spec: z.object({
    tolerations: listOf(
      z.object({
        key: clipped(317).optional(),
        tolerationSeconds: z.number().optional(),
      }),
      100,
    ),
  }),
});

interface LostNode {
  name: string;
  isWorker: boolean;
  taint: string;
}

/** Kubernetes gives a node that is down a NoExecute taint only while some other node is Ready. */
function listLostNodes(tenant: KubeClient): Promise<LostNode[]> {
  return tenant.listAs(Kinds.Node, {}, item => {
    const {
      metadata: { name, labels },
      spec,
    } = checked(nodeSchema, item, 'Node');
    const taint = spec.taints.find(
      ({ key, effect, timeAdded = '' }) =>
        DOWN_TAINT.test(key) &&
        effect === 'NoExecute' &&
        Date.now() - Date.parse(timeAdded) >= FAIL_OVER_AFTER_MS,
    );
    const isWorker = isWorkerNode({ name, labels });
    return taint ? [{ name, isWorker, taint: taint.key }] : [];
  });
}

/** A pod with a toleration of its own is left to Kubernetes. */
async function evictFrom(
  tenant: KubeClient,
  { name, isWorker, taint }: LostNode,
): Promise<void> {
  const choice = {
    namespace: isWorker ? undefined : 'kube-system',
    fieldSelector: `spec.nodeName=${fieldValue(name)}`,
  };
  const pods = await tenant.listAs(Kinds.Pod, choice, item => {
    const { metadata, spec } = checked(podSchema, item, 'list of pods');
    const isDue =
      !metadata.deletionTimestamp &&
      (isWorker ||
        metadata.ownerReferences.some(({ kind }) => kind === 'ReplicaSet')) &&
      spec.tolerations.some(
        ({ key, tolerationSeconds }) =>
          key === taint && tolerationSeconds === DEFAULT_TOLERATION_SECONDS,
      );
    return isDue ? [metadata] : [];
  });
  for (const pod of pods) {
    await tenant.delete(Kinds.Pod, pod);
  }
}

async function failOver(tenant: KubeClient): Promise<void> {
  for (const node of await listLostNodes(tenant)) {
    await evictFrom(tenant, node);
  }
}

/**
 * By default a pod stays on a node that is down, which suits a device's own pods. This step moves the others:
 * the pods of a worker, and the Deployments of kube-system, such as DNS, which the remaining nodes need.
 */
export const failOverStep: Step = {
  condition: 'PodsFailedOver',
  transient: true,
  modes: ['Running'],
  needs: ['ServerReady'],
  async run(context) {
    const { status, runtime } = context;
    const { workers, devices } = status;
    const ready = (workers?.ready ?? 0) + (devices?.ready ?? 0);
    const total = (workers?.desired ?? 0) + (devices?.total ?? 0);
    if (ready === 0 || ready >= total) {
      return DONE;
    }
    // The cluster works without this, so a failure only waits for the next check.
    await runtime.cached(
      'fail-over',
      [],
      () => optionally(outputOf(context, 'tenant'), failOver),
      CHECK_EVERY_MS - 1_000,
    );
    return { ...DONE, recheckInMs: CHECK_EVERY_MS };
  },
};
