import type { V1Pod } from '@kubernetes/client-node';
import { z } from 'zod';
import type { Stored } from '../../kube/objects';
import {
  checked,
  clipped,
  listOf,
  textMap,
  timestamp,
} from '../../util/untrusted';

export type Pod = Stored<V1Pod>;

const MOST = 100;
const text = clipped();
/** Only whether it is there matters. */
const mark = z.object({}).optional();

const containers = listOf(
  z.object({
    restartPolicy: text.optional(),
    resources: z.object({ requests: textMap(MOST) }).optional(),
  }),
  MOST,
);
const requirements = listOf(
  z.object({ key: clipped(317), operator: text, values: listOf(text, MOST) }),
  MOST,
);
const nodeSelector = z.object({
  nodeSelectorTerms: listOf(
    z.object({
      // A term without any matches no node, so none must not become an empty list.
      matchExpressions: requirements.transform(list =>
        list.length > 0 ? list : undefined,
      ),
      matchFields: listOf(mark, 1),
    }),
    MOST,
  ),
});

const podSchema = z.object({
  metadata: z.object({
    name: text,
    namespace: clipped(63),
    uid: text,
    creationTimestamp: timestamp,
    deletionTimestamp: text.optional(),
    ownerReferences: listOf(z.object({ kind: text }), MOST),
  }),
  spec: z.object({
    schedulerName: text.optional(),
    nodeSelector: textMap(MOST),
    affinity: z
      .object({
        nodeAffinity: z
          .object({
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelector.optional(),
          })
          .optional(),
      })
      .optional(),
    containers,
    initContainers: containers,
    volumes: listOf(
      z.object({ persistentVolumeClaim: mark, hostPath: mark, emptyDir: mark }),
    ).transform(volumes =>
      volumes.filter(volume => Object.keys(volume).length > 0).slice(0, 1),
    ),
  }),
  status: z
    .object({
      conditions: listOf(
        z.object({
          type: text,
          reason: text.optional(),
          message: clipped(1024).optional(),
        }),
        MOST,
      ).transform(conditions =>
        conditions.filter(({ type }) => type === 'PodScheduled'),
      ),
    })
    .optional(),
});

/** Checks a tenant's pod, and keeps only what draining and autoscaling read. */
export function trimPod(item: unknown): Pod {
  return checked(podSchema, item, 'list of pods') as unknown as Pod;
}
