import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import { checked, clipped, listOf } from '../util/untrusted';

const requirements = listOf(z.object({ values: listOf(clipped(), 100) }), 20);
const volumeSchema = z.object({
  spec: z.object({
    nodeAffinity: z
      .object({
        required: z.object({
          nodeSelectorTerms: listOf(
            z.object({
              matchExpressions: requirements,
              matchFields: requirements,
            }),
            20,
          ),
        }),
      })
      .optional(),
  }),
});

/** Whether a PersistentVolume is tied to the node by its name. */
export async function holdsVolume(
  tenant: KubeClient,
  node: string,
): Promise<boolean> {
  const tied = await tenant.listAs(Kinds.PersistentVolume, {}, item => {
    const { nodeAffinity } = checked(volumeSchema, item, 'volume').spec;
    return (nodeAffinity?.required.nodeSelectorTerms ?? [])
      .flatMap(term => [...term.matchExpressions, ...term.matchFields])
      .filter(({ values }) => values.includes(node));
  });
  return tied.length > 0;
}
