import type { V1Secret } from '@kubernetes/client-node';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, type Stored } from '../kube/objects';
import { type Files, secretFiles } from '../kube/secrets';
import { IDENTITY_SECRET, ROTATED_KEYS_SECRET } from '../model/names';
import { withRotatedKeys } from '../pki/rotatedKeys';

/** Reads a cluster's identity from the host, with the keys of its last rotation. `substitute` takes the place of an identity Secret that is gone. */
export async function readKeys(
  client: KubeClient,
  namespace: string,
  substitute?: Files,
): Promise<Files | undefined> {
  const [identity, rotated] = await Promise.all(
    [IDENTITY_SECRET, ROTATED_KEYS_SECRET].map(name =>
      client.get<Stored<V1Secret>>(Kinds.Secret, { name, namespace }),
    ),
  );
  const first = identity ? secretFiles(identity) : substitute;
  return first && withRotatedKeys(first, secretFiles(rotated));
}
