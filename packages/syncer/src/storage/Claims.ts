// The syncer is the cluster's provisioner. It deletes data only for a PersistentVolume that the cluster has
// released, and never because a claim is absent: the cluster may have lost its data, or been restored.
import {
  HOST_PROVISIONER,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { reportingRefusal, warn } from '../cluster/events.ts';
import type { Context } from '../Context.ts';
import {
  type Claim,
  Kinds,
  type Metadata,
  pathOf,
  pick,
  type Volume,
} from '../kube/objects.ts';
import { WorkQueue } from '../kube/WorkQueue.ts';
import { hostName } from '../names.ts';
import {
  follow,
  isTwinOf,
  removeTwin,
  sourceOf,
  twinMetadata,
} from '../twins.ts';
import { claimRefusals, hostClassOf, volumeNameOf } from './claimRefusals.ts';

const CLAIM = Kinds.PersistentVolumeClaim;

function bytes(quantity: string = '0'): number {
  return parseQuantity(quantity) ?? 0;
}

/** The key of the twin that a PersistentVolume stands for. */
function twinKeyOf(volume?: Volume): string | undefined {
  const { driver, volumeHandle } = volume?.spec.csi ?? {};
  return driver === HOST_PROVISIONER ? volumeHandle : undefined;
}

function volumeFor(claim: Claim, twin: Claim): Volume {
  return {
    metadata: {
      name: volumeNameOf(claim),
      annotations: { 'pv.kubernetes.io/provisioned-by': HOST_PROVISIONER },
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

export class Claims {
  readonly #context: Context;
  readonly #queue = new WorkQueue('Claim', key => this.#sync(key));

  constructor(context: Context) {
    this.#context = context;
  }

  start(): Promise<void> {
    const { tenant, host } = this.#context;
    const add = (volume?: Volume): void => {
      const key = twinKeyOf(volume);
      if (key) {
        this.#queue.add(key);
      }
    };
    tenant.volumes.onChange((_, before, after) => add(after ?? before));
    tenant.volumes.list().forEach(add);
    return follow(this.#queue, tenant.claims, host.claims);
  }

  /** Says why a pod cannot mount this claim yet, if it cannot. */
  async obstacleTo(name: Metadata): Promise<string | undefined> {
    const { config, tenant, host } = this.#context;
    const key = hostName(name);
    await this.#queue.run(key);
    const claim = tenant.claims.get(key);
    const twin = host.claims.get(key);
    const subject = `persistentvolumeclaim "${name.name}"`;
    if (!claim || claim.metadata.deletionTimestamp) {
      return `${subject} ${claim ? 'is being deleted' : 'not found'}`;
    }
    if (isTwinOf(twin, claim) && !twin?.metadata.deletionTimestamp) {
      return undefined;
    }
    const [refusal = 'waiting for the host to remove its former volume'] =
      claimRefusals(config, claim);
    return `${subject}: ${refusal}`;
  }

  async #sync(key: string): Promise<void> {
    const { tenant, host, hostApi } = this.#context;
    const claim = tenant.claims.get(key);
    const twin = host.claims.get(key);
    const isDoomed = await this.#reclaim(key, claim, twin);
    if (isDoomed || twin?.metadata.deletionTimestamp) {
      return;
    }
    if (twin && !twin.spec.volumeName && !isTwinOf(twin, claim)) {
      // A twin that was never bound holds no data. The version proves that it still is not.
      await hostApi.delete(
        CLAIM,
        twin,
        pick(twin.metadata, ['resourceVersion']),
      );
    } else if (claim && !claim.metadata.deletionTimestamp) {
      const work = this.#provide(claim, twin);
      await reportingRefusal(
        this.#context,
        CLAIM,
        claim,
        'ProvisioningFailed',
        work,
      );
    }
  }

  /** Deletes the volumes that the cluster has released. Resolves to whether the twin goes with one. */
  async #reclaim(key: string, claim?: Claim, twin?: Claim): Promise<boolean> {
    const { tenant, host, tenantApi } = this.#context;
    const abandoned = tenant.volumes
      .list()
      .filter(
        volume =>
          twinKeyOf(volume) === key &&
          volume.spec.persistentVolumeReclaimPolicy === 'Delete' &&
          volume.spec.claimRef?.uid !== claim?.metadata.uid,
      );
    let isDoomed = false;
    for (const volume of abandoned) {
      const holdsTwin =
        twin && sourceOf(twin).uid === volume.spec.claimRef?.uid;
      isDoomed ||= Boolean(holdsTwin);
      if (volume.status?.phase === 'Released') {
        await (holdsTwin
          ? removeTwin(host.claims, key)
          : tenantApi.delete(Kinds.PersistentVolume, volume));
      }
    }
    return isDoomed;
  }

  async #provide(claim: Claim, found?: Claim): Promise<void> {
    const context = this.#context;
    const refusals = isTwinOf(found, claim)
      ? []
      : claimRefusals(context.config, claim);
    if (refusals.length > 0) {
      await warn(
        context,
        CLAIM,
        claim,
        'ProvisioningFailed',
        refusals.join('; '),
      );
      return;
    }
    const twin = await (found
      ? this.#adopt(claim, found)
      : this.#create(claim));
    // A claim without a class gets the default one in a moment, and its volume must have the same.
    if (twin.status?.phase === 'Bound' && claim.spec.storageClassName) {
      await this.#ensureVolume(claim, twin);
    }
    const size = claim.spec.resources?.requests?.storage;
    if (bytes(size) > bytes(twin.spec.resources?.requests?.storage)) {
      const spec = { resources: { requests: { storage: size } } };
      await context.hostApi.patch(pathOf(CLAIM, twin.metadata), { spec });
    }
  }

  async #create(claim: Claim): Promise<Claim> {
    const context = this.#context;
    const twin = await context.hostApi.create<Claim>(CLAIM, {
      metadata: twinMetadata(context, claim),
      spec: {
        ...pick(claim.spec, ['accessModes', 'resources', 'volumeMode']),
        storageClassName: hostClassOf(context.config, claim),
      },
    });
    context.host.claims.observe(twin);
    if (claim.spec.volumeName) {
      const message =
        'The host has no volume for this claim, as after a clone or a move, so it gets an empty one.';
      await warn(context, CLAIM, claim, 'VolumeStartedEmpty', message);
    }
    return twin;
  }

  /** Gives a claim the volume that an earlier claim of its name has left. */
  async #adopt(claim: Claim, twin: Claim): Promise<Claim> {
    const context = this.#context;
    if (isTwinOf(twin, claim)) {
      return twin;
    }
    const { annotations } = twinMetadata(context, claim);
    const { resourceVersion } = twin.metadata;
    const adopted = await context.hostApi.patch<Claim>(
      pathOf(CLAIM, twin.metadata),
      { metadata: { annotations, resourceVersion } },
    );
    const message = 'The claim gets the data of an earlier claim of its name.';
    await warn(context, CLAIM, claim, 'VolumeReused', message);
    return context.host.claims.observe(adopted);
  }

  async #ensureVolume(claim: Claim, twin: Claim): Promise<void> {
    const { tenant, tenantApi } = this.#context;
    const { volumes } = tenant;
    const volume = volumes.get(volumeNameOf(claim));
    if (!volume) {
      // The cache may hold a claim that the cluster has lost. A volume for it would be released at once, with the data.
      const live = await tenantApi.get<Claim>(CLAIM, claim.metadata);
      if (live?.metadata.uid === claim.metadata.uid) {
        volumes.observe(
          await tenantApi.create(volumes.kind, volumeFor(claim, twin)),
        );
      }
      return;
    }
    const capacity = twin.status?.capacity;
    const known = claim.status?.capacity?.storage;
    if (known && bytes(capacity?.storage) > bytes(known)) {
      const path = pathOf(volumes.kind, volume.metadata);
      await tenantApi.patch(path, { spec: { capacity } });
      await tenantApi.patch(pathOf(CLAIM, claim.metadata, 'status'), {
        status: { capacity },
      });
    }
  }
}
