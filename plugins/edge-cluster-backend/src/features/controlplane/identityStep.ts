import type { V1Secret } from '@kubernetes/client-node';
import { hostMetadata } from '../../distributions/common/statefulSet';
import { Kinds, resourcePath, Stored } from '../../kube/objects';
import { secretFiles, secretManifest } from '../../kube/secrets';
import { IDENTITY_SECRET, MANAGED_LABELS } from '../../model/names';
import { createIdentityFiles, readIdentity } from '../../pki/identity';
import { hashOf } from '../../util/json';
import { DONE, stalled, Step, StepContext, NotReady } from '../../engine/Step';

const REMEDY =
  'New keys could not read its data, so none are made. Put the original Secret back, restore a backup, or delete the cluster.';

// A Secret that is put back without our label is not watched.
const RECHECK_MS = 5_000;

function awaitOriginal(
  reason: string,
  namespace: string,
  what: string,
): NotReady {
  const message = `The Secret ${namespace}/${IDENTITY_SECRET} ${what}. ${REMEDY}`;
  return { ...stalled(reason, message), recheckInMs: RECHECK_MS };
}

/** The status may not have been written since the keys were made, so the datastore is asked too. */
async function hasHadIdentity({
  plan,
  objects,
  record,
}: StepContext): Promise<boolean> {
  return Boolean(
    record.identityHash ??
      (await objects.get(Kinds.StatefulSet, hostMetadata(plan, 'datastore'))),
  );
}

async function createIdentity({
  plan,
  objects,
  found,
}: StepContext): Promise<Stored<V1Secret>> {
  const secret = secretManifest(
    hostMetadata(plan, IDENTITY_SECRET),
    found.inheritedIdentity ?? (await createIdentityFiles(plan.id)),
  );
  // Immutable, since an edit to it could not be put back.
  return objects.create<V1Secret>({
    ...secret,
    body: { ...secret.body, immutable: true },
  });
}

export const identityStep: Step = {
  condition: 'IdentityReady',
  async run(context) {
    const { plan, objects, record, found } = context;
    const name = hostMetadata(plan, IDENTITY_SECRET);
    const existing = await objects.find<V1Secret>(Kinds.Secret, name);
    if (
      !existing &&
      !found.inheritedIdentity &&
      (await hasHadIdentity(context))
    ) {
      return awaitOriginal('IdentityLost', plan.namespace, 'is gone');
    }
    const secret = existing ?? (await createIdentity(context));
    const identity = readIdentity(secretFiles(secret));
    const identityHash = hashOf(identity.serverCa.cert);
    if ((record.identityHash ?? identityHash) !== identityHash) {
      return awaitOriginal(
        'IdentityReplaced',
        plan.namespace,
        'has been replaced',
      );
    }
    if (
      Object.entries(MANAGED_LABELS).some(
        ([key, value]) => secret.metadata.labels?.[key] !== value,
      )
    ) {
      await objects.client.patch(resourcePath(Kinds.Secret, name), {
        metadata: { labels: MANAGED_LABELS },
      });
    }
    record.identityHash = identityHash;
    found.identity = identity;
    return DONE;
  },
};
