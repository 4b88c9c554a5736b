import type { V1Secret } from '@kubernetes/client-node';
import { mapValues } from '../util/json';
import { Kinds, Manifest, manifest, ManifestMetadata } from './objects';

/** File names and their text. */
export type Files = Record<string, string>;

export function secretManifest(
  metadata: ManifestMetadata,
  files: Files,
  type: string = 'Opaque',
): Manifest {
  const data = mapValues(files, text => Buffer.from(text).toString('base64'));
  return manifest(Kinds.Secret, metadata, { type, data });
}

export function secretFiles(secret: Pick<V1Secret, 'data'> | undefined): Files {
  return mapValues(secret?.data ?? {}, encoded =>
    Buffer.from(encoded, 'base64').toString(),
  );
}
