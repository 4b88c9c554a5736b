// The cluster's PersistentVolumes, each of which stands for a bound twin. Data is deleted only for a volume that the
// cluster has released, and never because a claim is absent: the cluster may have lost its data, or been restored.
import {
  HOST_PROVISIONER,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Context } from '../Context.ts';
import {
  type Claim,
  Kinds,
  pathOf,
  pick,
  type Volume,
} from '../kube/objects.ts';
import { removeTwin, sourceOf } from '../twins.ts';
import { volumeNameOf } from './claimRefusals.ts';

const CLAIM = Kinds.PersistentVolumeClaim;
const VOLUME = Kinds.PersistentVolume;

/** Keeps a deleted volume until the syncer has seen whether its data must go. */
const FINALIZER = `${HOST_PROVISIONER}/data`;

export function bytes(quantity: string = '0'): number {
  return parseQuantity(quantity) ?? 0;
}

/** The key of the twin that a volume stands for. */
export function twinKeyOf(volume?: Volume): string | undefined {
  const { driver, volumeHandle } = volume?.spec.csi ?? {};
  return driver === HOST_PROVISIONER ? volumeHandle : undefined;
}

function volumeFor(claim: Claim, twin: Claim): Volume {
  return {
    metadata: {
      name: volumeNameOf(claim),
      annotations: { 'pv.kubernetes.io/provisioned-by': HOST_PROVISIONER },
      finalizers: [FINALIZER],
    },
    spec: {
      ...pick(claim.spec, ['accessModes', 'storageClassName', 'volumeMode']),
      // A twin that an earlier claim has left may have yet to grow.
      capacity: [twin.status?.capacity, claim.spec.resources?.requests].reduce(
        (a, b) => (bytes(a?.storage) >= bytes(b?.storage) ? a : b),
      ),
      claimRef: pick(claim.metadata, ['namespace', 'name', 'uid']),
      persistentVolumeReclaimPolicy: 'Delete',
      csi: { driver: HOST_PROVISIONER, volumeHandle: twin.metadata.name },
    },
  };
}

/** Gives a claim whose twin is bound a volume of the same size. */
export async function ensureVolume(
  { tenant: { volumes }, tenantApi }: Context,
  claim: Claim,
  twin: Claim,
): Promise<void> {
  const volume = volumes.get(claim.spec.volumeName ?? volumeNameOf(claim));
  if (!volume) {
    // The cache may hold a claim that the cluster has lost. A volume for it would be released at once, with the data.
    const live = await tenantApi.get<Claim>(CLAIM, claim.metadata);
    if (live?.metadata.uid === claim.metadata.uid) {
      volumes.observe(await tenantApi.create(VOLUME, volumeFor(claim, twin)));
    }
    return;
  }
  const capacity = twin.status?.capacity;
  const known = claim.status?.capacity?.storage;
  if (known && bytes(capacity?.storage) > bytes(known)) {
    await tenantApi.patch(pathOf(VOLUME, volume.metadata), {
      spec: { capacity },
    });
    await tenantApi.patch(pathOf(CLAIM, claim.metadata, 'status'), {
      status: { capacity },
    });
  }
}

async function removeVolume(
  { tenantApi }: Context,
  volume: Volume,
): Promise<void> {
  const { finalizers = [], resourceVersion } = volume.metadata;
  if (finalizers.includes(FINALIZER)) {
    await tenantApi.patch(pathOf(VOLUME, volume.metadata), {
      metadata: {
        resourceVersion,
        finalizers: finalizers.filter(each => each !== FINALIZER),
      },
    });
    await tenantApi.delete(VOLUME, volume);
  }
}

function isRetained({ spec }: Volume): boolean {
  return spec.persistentVolumeReclaimPolicy !== 'Delete';
}

/** Removes the volumes of this key that the cluster is done with. Resolves to whether the twin goes with one. */
export async function reclaim(context: Context, key: string): Promise<boolean> {
  const { tenant, host } = context;
  const claimUid = tenant.claims.get(key)?.metadata.uid;
  const twin = host.claims.get(key);
  const volumes = tenant.volumes.list().filter(each => twinKeyOf(each) === key);
  let isDoomed = false;
  for (const volume of volumes) {
    const { metadata, spec, status } = volume;
    // A retained volume also keeps its data from the later claims that reuse it.
    const takesTwin =
      twin &&
      sourceOf(twin).uid === spec.claimRef?.uid &&
      claimUid !== spec.claimRef.uid &&
      !volumes.some(isRetained);
    const isReleased = status?.phase === 'Released';
    if (takesTwin) {
      isDoomed = true;
      await (isReleased && removeTwin(host.claims, key));
    } else if (
      (isReleased && !isRetained(volume)) ||
      (metadata.deletionTimestamp && status?.phase !== 'Bound')
    ) {
      await removeVolume(context, volume);
    }
  }
  return isDoomed;
}
