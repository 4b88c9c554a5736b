import { randomBytes } from 'node:crypto';
import { ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, ObjectName } from '../../../kube/objects';
import { secretManifest } from '../../../kube/secrets';
import type { WantedAddon } from '../../../model/addonCatalog';
import { mergePatch, valueAt } from '../../../util/json';

/** The Secret to generate for a chart, and the values that name it. Undefined if the catalog or the cluster names its own. */
export function generatedPassword({
  passwordSecret,
  namespace,
  values,
  ownValues,
}: WantedAddon):
  | { secret: ObjectName; values: Record<string, unknown> }
  | undefined {
  if (!passwordSecret) {
    return undefined;
  }
  const { name, namedBy } = passwordSecret;
  // A blank name would leave the chart with no password.
  const named = valueAt(mergePatch(values, ownValues), namedBy) || name;
  if (named !== name) {
    return undefined;
  }
  const nested = namedBy
    .split('.')
    .reduceRight<unknown>((value, key) => ({ [key]: value }), name);
  return {
    secret: { name, namespace },
    values: nested as Record<string, unknown>,
  };
}

/** The password exists only in the tenant, and is never replaced. */
export async function ensurePassword(
  tenant: KubeClient,
  secret: ObjectName,
): Promise<void> {
  if (!(await tenant.get(Kinds.Secret, secret))) {
    const password = randomBytes(24).toString('base64url');
    await ignoreStatus(
      409,
      tenant.create(secretManifest(secret, { password })),
    );
  }
}
