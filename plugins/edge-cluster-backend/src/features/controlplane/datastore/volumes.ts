import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1PersistentVolumeClaim } from '@kubernetes/client-node';
import { quotaBytes } from '../../../distributions/common/datastore';
import { isKubeError } from '../../../kube/KubeApiError';
import { Kinds, KubeObject } from '../../../kube/objects';
import { VOLUME_NOT_EXPANDABLE } from '../../../model/specChanges';
import { withLatestWarning } from '../../../engine/workloads/diagnose';
import type { Claim, RunningSet } from '../../../engine/workloads/pods';
import { changing, stalled, StepContext, NotReady } from '../../../engine/Step';

// A kubelet that can grow a mounted file system does so at the pod's next sync.
const ONLINE_RESIZE_MS = 3 * 60_000;

export interface Volumes {
  /** What the host has agreed to. Undefined for ephemeral storage. */
  size?: string;
  /** From the room that every member has now. */
  quota: number;
  trouble?: NotReady;
}

function bytesOf(size: string | undefined): number {
  return parseQuantity(size ?? '') ?? 0;
}

function requested({
  spec,
}: Pick<V1PersistentVolumeClaim, 'spec'>): string | undefined {
  return spec?.resources?.requests?.storage;
}

function capacity(claim: Claim): number {
  return bytesOf(claim.status?.capacity?.storage ?? requested(claim));
}

/** Whether the volume has grown, and its file system will only when a new pod mounts it. */
export function awaitsRemount(
  claim: Pick<Claim, 'status'> | undefined,
  pod: KubeObject | undefined,
  now: number,
): boolean {
  const since = Date.parse(
    String(
      claim?.status?.conditions?.find(
        ({ type }) => type === 'FileSystemResizePending',
      )?.lastTransitionTime,
    ),
  );
  return (
    now - since > ONLINE_RESIZE_MS &&
    Date.parse(pod?.metadata.creationTimestamp ?? '') < since
  );
}

/** Asks the host for the size in the spec, and says how far it has come. */
export async function growVolumes(
  { plan, objects }: StepContext,
  existing: Claim[],
): Promise<Volumes> {
  const { size } = plan.spec.storage;
  if (!size) {
    return { quota: quotaBytes() };
  }
  let trouble: NotReady | undefined;
  const grow = async (claim: Claim): Promise<Claim> => {
    try {
      return await objects.patch<V1PersistentVolumeClaim>(
        Kinds.PersistentVolumeClaim,
        claim.metadata,
        { spec: { resources: { requests: { storage: size } } } },
      );
    } catch (error) {
      if (!isKubeError(error, 403) || !error.message.includes('resize')) {
        throw error;
      }
      trouble = {
        ...stalled(
          VOLUME_NOT_EXPANDABLE,
          `The storage class "${
            claim.spec?.storageClassName
          }" does not let volumes grow. Set storage.size back to ${requested(
            claim,
          )}, or ask the platform team to allow it.`,
        ),
        recheckInMs: 30_000,
      };
      return claim;
    }
  };
  const claims: Claim[] = [];
  for (const claim of existing.filter(
    ({ metadata }) => !metadata.deletionTimestamp,
  )) {
    const isDue =
      claim.status?.phase === 'Bound' &&
      bytesOf(requested(claim)) < bytesOf(size);
    claims.push(isDue ? await grow(claim) : claim);
  }
  const growing = claims.find(
    claim => capacity(claim) < bytesOf(requested(claim)),
  );
  if (growing && !trouble) {
    trouble = await withLatestWarning(
      objects.client,
      growing,
      changing(
        'VolumeGrowing',
        `Waiting for the host to grow the volume ${growing.metadata.name} to ${size}.`,
      ),
    );
  }
  return {
    size:
      claims.map(requested).sort((a, b) => bytesOf(b) - bytesOf(a))[0] ?? size,
    quota: quotaBytes(Math.min(bytesOf(size), ...claims.map(capacity))),
    trouble,
  };
}

/** A StatefulSet's volume size cannot change, so a set that would give a new member too little is made anew. Its pods run on. */
export async function isBeingRemade(
  { objects }: StepContext,
  set: RunningSet | undefined,
  { size }: Volumes,
): Promise<boolean> {
  const [template] = set?.spec?.volumeClaimTemplates ?? [];
  if (set && template && bytesOf(requested(template)) < bytesOf(size)) {
    await objects.remove(Kinds.StatefulSet, set.metadata, {
      keepDependents: true,
    });
    return true;
  }
  return Boolean(set?.metadata.deletionTimestamp);
}
