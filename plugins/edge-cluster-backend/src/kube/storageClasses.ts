import type { KubeClient } from './KubeClient';
import { ignoreStatus } from './KubeApiError';
import { Kinds, type KubeObject, type Manifest } from './objects';

export const DEFAULT_CLASS_ANNOTATION =
  'storageclass.kubernetes.io/is-default-class';

export function isDefaultClass({ metadata }: KubeObject): boolean {
  return [
    DEFAULT_CLASS_ANNOTATION,
    'storageclass.beta.kubernetes.io/is-default-class',
  ].some(annotation => metadata.annotations?.[annotation] === 'true');
}

/** Creates the class if it is missing. It is not made the default where the cluster already has one. */
export async function addStorageClass(
  client: KubeClient,
  desired: Manifest,
): Promise<void> {
  const { name } = desired.metadata;
  const classes = await client.list(Kinds.StorageClass);
  if (!classes.some(({ metadata }) => metadata.name === name)) {
    const metadata = classes.some(isDefaultClass) ? { name } : desired.metadata;
    await ignoreStatus(409, client.create({ ...desired, metadata }));
  }
}
