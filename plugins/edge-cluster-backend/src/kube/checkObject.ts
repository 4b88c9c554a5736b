import { z } from 'zod';
import { isRecord } from '../util/json';
import { checked } from '../util/untrusted';
import type { KubeObject } from './objects';

// Kubernetes's limit for all annotations of an object together.
const MAX_TEXT_LENGTH = 256 * 1024;

const short = z.string().max(128).nullish();
const texts = z
  .custom(
    map =>
      isRecord(map) &&
      Object.values(map).every(
        value => typeof value === 'string' && value.length <= MAX_TEXT_LENGTH,
      ),
  )
  .nullish();

// The answer to a dry run, a review or a bookmark lacks some of these.
const objectSchema = z.object({
  metadata: z.object({
    name: z.string().optional(),
    namespace: short,
    uid: short,
    resourceVersion: short,
    creationTimestamp: short,
    deletionTimestamp: short,
    labels: texts,
    annotations: texts,
  }),
});

/** Checks the metadata of a tenant's object. The caller must check every other field that it reads. */
export function checkObject<T extends KubeObject>(
  value: unknown,
  what: string,
): T {
  checked(objectSchema, value, what);
  return value as T;
}
