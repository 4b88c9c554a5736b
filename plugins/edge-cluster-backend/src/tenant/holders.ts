import { z } from 'zod';
import type { KubeObject } from '../kube/objects';
import type { Holder } from '../model/accessRules';
import { API_GROUP } from '../model/EdgeCluster';
import { parseJson } from '../util/json';

const HOLDER_ANNOTATION = `${API_GROUP}/issued-to`;
const GROUNDS_ANNOTATION = `${API_GROUP}/grounds`;
const LONGEST_REF = 300;

const groundsSchema = z
  .object({
    memberships: z.array(z.string()).optional(),
    basis: z.string().optional(),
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
    ref: String(annotations[HOLDER_ANNOTATION] ?? '').slice(0, LONGEST_REF),
    ...groundsSchema.parse(parseJson(annotations[GROUNDS_ANNOTATION] ?? '')),
  };
}
