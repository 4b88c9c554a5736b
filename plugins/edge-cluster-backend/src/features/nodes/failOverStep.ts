import { z } from 'zod';
import { UNREACHABLE_TOLERATION_SECONDS } from '../../distributions/common/apiServerConfig';
import type { SystemDeployment } from '../../distributions/Distribution';
import { DONE } from '../../engine/results';
import { outputOf, type Step } from '../../engine/Step';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds } from '../../kube/objects';
import { fieldValue } from '../../kube/selectors';
import { ordinalOf, WORKER_NODE_LABEL } from '../../model/names';
import { optionally } from '../../tenant/optionally';
import {
  checked,
  clipped,
  listOf,
  optionalTime,
  textMap,
} from '../../util/untrusted';

const UNREACHABLE = 'node.kubernetes.io/unreachable';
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
  }),
  spec: z.object({
    nodeName: clipped().optional(),
    tolerations: listOf(
      z.object({ tolerationSeconds: z.number().optional() }),
      100,
    ),
  }),
});

/** Kubernetes gives a node this taint only while some other node is Ready. */
function listLostNodes(
  tenant: KubeClient,
): Promise<Array<{ name: string; isWorker: boolean }>> {
  return tenant.listAs(Kinds.Node, {}, item => {
    const {
      metadata: { name, labels },
      spec,
    } = checked(nodeSchema, item, 'Node');
    const isLost = spec.taints.some(
      ({ key, effect, timeAdded = '' }) =>
        key === UNREACHABLE &&
        effect === 'NoExecute' &&
        Date.now() - Date.parse(timeAdded) >= FAIL_OVER_AFTER_MS,
    );
    const isWorker =
      ordinalOf('worker', name) >= 0 && WORKER_NODE_LABEL in labels;
    return isLost ? [{ name, isWorker }] : [];
  });
}

/** Deletes the chosen pods that are on these nodes only because of the default toleration. */
async function evict(
  tenant: KubeClient,
  nodes: string[],
  choice: {
    namespace?: string;
    labelSelector?: string;
    fieldSelector?: string;
  },
): Promise<void> {
  const pods = await tenant.listAs(Kinds.Pod, choice, item => {
    const { metadata, spec } = checked(podSchema, item, 'list of pods');
    const isDue =
      !metadata.deletionTimestamp &&
      nodes.includes(spec.nodeName ?? '') &&
      spec.tolerations.some(
        ({ tolerationSeconds }) =>
          tolerationSeconds === UNREACHABLE_TOLERATION_SECONDS,
      );
    return isDue ? [metadata] : [];
  });
  for (const pod of pods) {
    await tenant.delete(Kinds.Pod, pod);
  }
}

async function failOver(
  tenant: KubeClient,
  system: SystemDeployment[],
): Promise<void> {
  const lost = await listLostNodes(tenant);
  const names = lost.map(({ name }) => name);
  for (const { labelSelector } of lost.length > 0 ? system : []) {
    await evict(tenant, names, { namespace: 'kube-system', labelSelector });
  }
  for (const { name } of lost.filter(({ isWorker }) => isWorker)) {
    await evict(tenant, names, {
      fieldSelector: `spec.nodeName=${fieldValue(name)}`,
    });
  }
}

/**
 * By default a pod stays on a node that does not answer, which suits a device's own pods. This step moves the others:
 * the pods of a worker, and the DNS and storage pods that the remaining nodes need.
 */
export const failOverStep: Step = {
  condition: 'PodsFailedOver',
  transient: true,
  modes: ['Running'],
  needs: ['ServerReady'],
  async run(context) {
    const { status, runtime, distribution, plan } = context;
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
      () =>
        optionally(outputOf(context, 'tenant'), tenant =>
          failOver(tenant, distribution.systemDeployments(plan)),
        ),
      CHECK_EVERY_MS - 1_000,
    );
    return { ...DONE, recheckInMs: CHECK_EVERY_MS };
  },
};
