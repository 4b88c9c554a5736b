import { z } from 'zod';
import type { KubeObject } from '../kube/objects';
import type { Holder } from '../model/accessRules';
import { API_GROUP } from '../model/EdgeCluster';
import { clip } from '../util/clip';
import { parseJson } from '../util/json';
import { clipped, listOf } from '../util/untrusted';

const HOLDER_ANNOTATION = `${API_GROUP}/issued-to`;
const GROUNDS_ANNOTATION = `${API_GROUP}/grounds`;
const MAX_REF_LENGTH = 300;
// More than an annotation can hold.
const MAX_MEMBERSHIPS = 20_000;

const groundsSchema = z
  .object({
    memberships: listOf(clipped(), MAX_MEMBERSHIPS).optional(),
    basis: clipped().optional(),
  })
  .catch({});

/** Kept on a credential in the tenant, so that the controller can tell when its holder has lost access. */
export function holderAnnotations({
  ref,
  ...grounds
}: Holder): Record<string, string> {
  return {
    [HOLDER_ANNOTATION]: ref,
    [GROUNDS_ANNOTATION]: JSON.stringify(grounds),
  };
}

export function holderOf({ metadata }: KubeObject): Holder {
  const { annotations = {} } = metadata;
  return {
    ref: clip(String(annotations[HOLDER_ANNOTATION] ?? ''), MAX_REF_LENGTH),
    ...groundsSchema.parse(parseJson(annotations[GROUNDS_ANNOTATION] ?? '')),
  };
}
