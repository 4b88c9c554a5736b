import type { V1Node } from '@kubernetes/client-node';
import { z } from 'zod';
import type { Stored } from '../../../kube/objects';
import {
  DRAIN_ANNOTATION,
  WAS_CORDONED_ANNOTATION,
} from '../../../model/names';
import { checked, clipped, listOf, textMap } from '../../../util/untrusted';

export type WorkerNode = Stored<Pick<V1Node, 'spec' | 'status'>>;

const word = clipped(128);
const nodeSchema = z.object({
  metadata: z.object({
    name: clipped(),
    uid: word,
    resourceVersion: word,
    creationTimestamp: word,
    labels: textMap(256),
    annotations: z
      .object({
        [DRAIN_ANNOTATION]: word.optional(),
        [WAS_CORDONED_ANNOTATION]: word.optional(),
      })
      .optional(),
  }),
  spec: z
    .object({
      unschedulable: z.boolean().optional(),
      taints: listOf(z.object({ key: clipped(317), effect: word }), 20),
    })
    .optional(),
  status: z
    .object({
      // The allocatable resources reach the cluster's status, so their size is bounded.
      allocatable: textMap(32).transform(map =>
        Object.keys(map).length > 0 ? map : undefined,
      ),
      addresses: listOf(z.object({ type: word, address: clipped() }), 100),
      conditions: listOf(
        z.object({
          type: word,
          status: word,
          message: clipped(300).optional(),
        }),
        100,
      ),
    })
    .optional(),
});

/** Checks a tenant's Node, and keeps only what workersStep reads. */
export function trimNode(item: unknown): WorkerNode {
  const { metadata, spec, status } = checked(nodeSchema, item, 'worker Node');
  const ready = status?.conditions.find(({ type }) => type === 'Ready');
  return {
    metadata: metadata as WorkerNode['metadata'],
    spec,
    status: {
      allocatable: status?.allocatable,
      addresses: status?.addresses
        .filter(({ type }) => type === 'InternalIP')
        .slice(0, 2),
      conditions: [
        {
          type: 'Ready',
          status: ready?.status === 'True' ? 'True' : 'False',
          message: ready?.message,
        },
      ],
    },
  };
}
