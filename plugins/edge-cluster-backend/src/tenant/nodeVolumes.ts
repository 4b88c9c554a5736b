import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds } from '../kube/objects';
import type { Holdings } from '../model/holdings';
import { ordinalOf } from '../model/names';
import { checked, clipped, listOf } from '../util/untrusted';

const requirements = listOf(z.object({ values: listOf(clipped(), 100) }), 20);
const volumeSchema = z.object({
  metadata: z.object({ name: clipped() }),
  status: z.object({ phase: clipped().optional() }).optional(),
  spec: z.object({
    claimRef: z.object({ namespace: clipped(), name: clipped() }).optional(),
    persistentVolumeReclaimPolicy: clipped().optional(),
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

/** The PersistentVolumes that hold data and are tied to a worker by its name, the last worker first. */
export async function workerVolumes(
  tenant: KubeClient,
): Promise<Holdings['volumes']> {
  const volumes = await tenant.listAs(Kinds.PersistentVolume, {}, item => {
    const { metadata, spec, status } = checked(volumeSchema, item, 'volume');
    const { claimRef, nodeAffinity } = spec;
    const isDiscarded =
      spec.persistentVolumeReclaimPolicy === 'Delete' &&
      ['Released', 'Failed'].includes(status?.phase ?? '');
    const claim = claimRef
      ? `${claimRef.namespace}/${claimRef.name}`
      : metadata.name;
    return (isDiscarded ? [] : nodeAffinity?.required.nodeSelectorTerms ?? [])
      .flatMap(term => [...term.matchExpressions, ...term.matchFields])
      .flatMap(({ values }) =>
        values.map(node => ({ worker: ordinalOf('worker', node), claim })),
      )
      .filter(({ worker }) => worker >= 0);
  });
  return volumes.sort((a, b) => b.worker - a.worker);
}

export async function holdsVolume(
  tenant: KubeClient,
  node: string,
): Promise<boolean> {
  return (await workerVolumes(tenant)).some(
    ({ worker }) => worker === ordinalOf('worker', node),
  );
}
