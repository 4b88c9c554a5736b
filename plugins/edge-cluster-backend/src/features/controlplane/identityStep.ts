import type { Reason } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Secret } from '@kubernetes/client-node';
import { hostMetadata } from '../../distributions/common/statefulSet';
import { DONE, type NotReady, stalled } from '../../engine/results';
import { Kinds, resourcePath, Stored } from '../../kube/objects';
import { type Files, secretFiles, secretManifest } from '../../kube/secrets';
import {
  IDENTITY_SECRET,
  MANAGED_LABELS,
  ROTATED_KEYS_SECRET,
} from '../../model/names';
import { createIdentityFiles, readIdentity } from '../../pki/identity';
import { hashOf } from '../../util/json';
import {
  Step,
  StepContext,
  type StepResult,
  withLearned,
} from '../../engine/Step';
import { presentKeys } from './presentKeys';

const REMEDY =
  'New keys could not read its data, so none are made. Put the original Secret back, restore a backup, or delete the cluster.';

// A Secret that is put back without our label is not watched.
const RECHECK_MS = 5_000;

function awaitOriginal(
  reason: Reason,
  namespace: string,
  what: string,
): NotReady {
  const message = `The Secret ${namespace}/${IDENTITY_SECRET} ${what}. ${REMEDY}`;
  return { ...stalled(reason, message), recheckInMs: RECHECK_MS };
}

/** The status may not have been written since the keys were made, so a datastore's StatefulSet counts as proof too. */
async function hasHadIdentity({
  plan,
  objects,
  status,
}: StepContext): Promise<boolean> {
  return Boolean(
    status.identityHash ??
      (await objects.get(Kinds.StatefulSet, hostMetadata(plan, 'datastore'))),
  );
}

async function createIdentity({
  plan,
  objects,
  outputs,
}: StepContext): Promise<Stored<V1Secret>> {
  const secret = secretManifest(
    hostMetadata(plan, IDENTITY_SECRET),
    outputs.inheritedIdentity ?? (await createIdentityFiles(plan.id)),
  );
  // The Secret is immutable, since an edit could not be undone.
  return objects.create<V1Secret>({
    ...secret,
    body: { ...secret.body, immutable: true },
  });
}

/** Gives the later steps the keys of the last rotation. A rotation that has stopped the servers needs none, since it makes new ones. */
async function provideKeys(
  context: StepContext,
  first: Files,
): Promise<StepResult> {
  const { plan, status } = context;
  const keys = await presentKeys(context, first);
  if (keys) {
    const identity = readIdentity(keys);
    const keysRotatedAt = identity.rotatedAt;
    return { ...DONE, outputs: { identity }, status: { keysRotatedAt } };
  }
  if (status.work?.stage === 'Halting' || status.work?.stage === 'Replacing') {
    return { ...DONE, outputs: { identity: readIdentity(first) } };
  }
  const message = `The Secret ${plan.namespace}/${ROTATED_KEYS_SECRET} is gone or damaged, and the keys from before the rotation are never used again. Put that Secret back, rotate the keys again, or restore a backup.`;
  return { ...stalled('RotatedKeysLost', message), recheckInMs: RECHECK_MS };
}

/** Makes the cluster's CAs and keys once. Only a rotation replaces any of them. */
export const identityStep: Step = {
  condition: 'IdentityReady',
  modes: ['Running', 'ControlPlaneOnly', 'Frozen', 'Asleep'],
  needs: ['NamespaceReady'],
  async run(context) {
    const { plan, objects, status, outputs } = context;
    const name = hostMetadata(plan, IDENTITY_SECRET);
    const existing = await objects.find<V1Secret>(Kinds.Secret, name);
    if (
      !existing &&
      !outputs.inheritedIdentity &&
      (await hasHadIdentity(context))
    ) {
      return awaitOriginal('IdentityLost', plan.namespace, 'is gone');
    }
    const secret = existing ?? (await createIdentity(context));
    const first = secretFiles(secret);
    const identityHash = hashOf(readIdentity(first).serverCa.cert);
    if ((status.identityHash ?? identityHash) !== identityHash) {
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
    return withLearned(
      { status: { identityHash } },
      provideKeys(context, first),
    );
  },
};
