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
import { hostName, inOwnNames } from '../names.ts';
import { follow, isTwinOf, twinMetadata } from '../twins.ts';
import { claimRefusals, hostClassOf } from './claimRefusals.ts';
import { bytes, ensureVolume, reclaim, twinKeyOf } from './volumes.ts';

const CLAIM = Kinds.PersistentVolumeClaim;

/** Plays the cluster's provisioner: it keeps a twin of each claim. */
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

  /** Says why a pod cannot mount this claim yet, if it cannot. The claim of an ephemeral volume must have that pod as `owner`. */
  async obstacleTo(
    name: Metadata,
    owner?: string,
  ): Promise<string | undefined> {
    const { config, tenant, host } = this.#context;
    const key = hostName(name);
    // A failure need not hold the pod: the host may only have refused to grow the volume.
    const failure = await this.#queue.run(key).catch((error: Error) => error);
    const claim = tenant.claims.get(key);
    const twin = host.claims.get(key);
    const subject = `persistentvolumeclaim "${name.name}"`;
    if (!claim || claim.metadata.deletionTimestamp) {
      return `${subject} ${claim ? 'is being deleted' : 'not found'}`;
    }
    if (
      owner &&
      !claim.metadata.ownerReferences?.some(({ uid }) => uid === owner)
    ) {
      return `${subject} was not made for this pod`;
    }
    if (isTwinOf(twin, claim) && !twin?.metadata.deletionTimestamp) {
      return undefined;
    }
    const cause =
      failure?.message ??
      claimRefusals(config, claim)[0] ??
      'waiting for the host to remove its former volume';
    return `${subject}: ${inOwnNames(cause)}`;
  }

  async #sync(key: string): Promise<void> {
    const { tenant, host, hostApi } = this.#context;
    const claim = tenant.claims.get(key);
    const twin = host.claims.get(key);
    const isDoomed = await reclaim(this.#context, key);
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

  async #provide(claim: Claim, found?: Claim): Promise<void> {
    const context = this.#context;
    // The cluster itself binds a claim to a retained volume whose claimRef a user has cleared.
    const volume = context.tenant.volumes.get(claim.spec.volumeName ?? '');
    const isSettled =
      isTwinOf(found, claim) || twinKeyOf(volume) === hostName(claim.metadata);
    const refusals = isSettled ? [] : claimRefusals(context.config, claim);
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
      await ensureVolume(context, claim, twin);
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
}
