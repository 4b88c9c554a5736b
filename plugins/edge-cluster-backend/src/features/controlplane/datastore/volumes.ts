import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1PersistentVolumeClaim } from '@kubernetes/client-node';
import { quotaBytes } from '../../../distributions/common/resources';
import { changing, type NotReady, stalled } from '../../../engine/results';
import { Kinds, KubeObject } from '../../../kube/objects';
import { VOLUME_NOT_EXPANDABLE } from '../../../model/specChanges';
import { withLatestWarning } from '../../../engine/workloads/diagnose';
import type { VolumeClaim, StatefulSet } from '../../../engine/workloads/pods';
import { StepContext } from '../../../engine/Step';
import { isResizeRefused } from '../../../kube/errors';

// A kubelet that can grow a mounted file system does so at the pod's next sync.
const ONLINE_RESIZE_MS = 3 * 60_000;

export interface Volumes {
  /** The size that the host has agreed to. Undefined for ephemeral storage. */
  size?: string;
  /** etcd's quota in bytes, from the smallest of the members' volumes. */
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

function capacity(claim: VolumeClaim): number {
  return bytesOf(claim.status?.capacity?.storage ?? requested(claim));
}

/** Whether the volume has grown, but its file system will grow only when a new pod mounts it. */
export function awaitsRemount(
  claim: Pick<VolumeClaim, 'status'> | undefined,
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
  existing: VolumeClaim[],
): Promise<Volumes> {
  const { size } = plan.spec.storage;
  if (!size) {
    return { quota: quotaBytes() };
  }
  let trouble: NotReady | undefined;
  const grow = async (claim: VolumeClaim): Promise<VolumeClaim> => {
    try {
      return await objects.patch<V1PersistentVolumeClaim>(
        Kinds.PersistentVolumeClaim,
        claim.metadata,
        { spec: { resources: { requests: { storage: size } } } },
      );
    } catch (error) {
      if (!isResizeRefused(error)) {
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
  const claims: VolumeClaim[] = [];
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

/** A StatefulSet's volume size cannot change, so a set that would give a new member too little is deleted, while its pods run on. Returns whether that is under way. */
export async function recreateSetIfTooSmall(
  { objects }: StepContext,
  set: StatefulSet | undefined,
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
