import type { V1Secret } from '@kubernetes/client-node';
import { hostMetadata } from '../../distributions/common/statefulSet';
import type { StepContext } from '../../engine/Step';
import { readKeys } from '../../hosts/readKeys';
import { Kinds } from '../../kube/objects';
import { type Files, secretFiles, secretManifest } from '../../kube/secrets';
import { ROTATED_KEYS_SECRET } from '../../model/names';
import {
  isRotatedOut,
  rotatedKeysOf,
  withRotatedKeys,
} from '../../pki/rotatedKeys';

/** Replaces the cluster's client keys with those in `keys`, in one write. */
export async function saveRotatedKeys(
  { plan, objects }: StepContext,
  keys: Files,
): Promise<void> {
  const metadata = hostMetadata(plan, ROTATED_KEYS_SECRET);
  await objects.ensure(secretManifest(metadata, rotatedKeysOf(keys)));
}

/** The identity with the keys of the last rotation. Undefined if those are lost. */
export async function presentKeys(
  context: StepContext,
  identity: Files,
): Promise<Files | undefined> {
  const { plan, objects, status, outputs } = context;
  const isPresent = (files?: Files): files is Files =>
    files !== undefined && !isRotatedOut(files, status.keysRotatedAt);
  const cached = await objects.get<V1Secret>(
    Kinds.Secret,
    hostMetadata(plan, ROTATED_KEYS_SECRET),
  );
  const known = withRotatedKeys(identity, secretFiles(cached));
  if (!isRotatedOut(known, status.keysRotatedAt)) {
    return known;
  }
  // The Secret may have lost the label that it is watched by, or a backup that is being restored may have its keys.
  const found = [
    await readKeys(objects.client, plan.namespace),
    outputs.inheritedIdentity,
  ].find(isPresent);
  if (found) {
    await saveRotatedKeys(context, found);
  }
  return found && withRotatedKeys(identity, rotatedKeysOf(found));
}
