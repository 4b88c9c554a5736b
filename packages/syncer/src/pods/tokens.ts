// The host's kubelet would give a pod a token for the host. So the syncer asks the cluster for the pod's
// tokens, and keeps them in one Secret, which the pod's volumes project instead.
import type { V1ServiceAccountTokenProjection } from '@kubernetes/client-node';
import type { Context } from '../Context.ts';
import { Kinds, pathOf, type Pod } from '../kube/objects.ts';
import { hashOf, hostName } from '../names.ts';
import { ensureTwin, isTwinOf, twinMetadata } from '../twins.ts';

export const TOKENS_SUFFIX = '-tokens';

const RENEW_ANNOTATION = 'edgecluster.dev/renew-at';
const KEYS_ANNOTATION = 'edgecluster.dev/keys-rotated-at';

export function tokenSecretName(pod: Pod): string {
  return hostName(pod.metadata) + TOKENS_SUFFIX;
}

export function tokenKey({
  audience,
  expirationSeconds,
}: V1ServiceAccountTokenProjection): string {
  return hashOf([audience, expirationSeconds]);
}

async function requestToken(
  { tenantApi }: Context,
  { metadata: { namespace, name, uid }, spec }: Pod,
  { audience, expirationSeconds }: V1ServiceAccountTokenProjection,
): Promise<{ token: string; expirationTimestamp: string }> {
  const account = { namespace, name: spec.serviceAccountName || 'default' };
  const { status } = await tenantApi.send<{
    status: { token: string; expirationTimestamp: string };
  }>('POST', pathOf(Kinds.ServiceAccount, account, 'token'), {
    spec: {
      audiences: audience ? [audience] : [],
      expirationSeconds,
      boundObjectRef: { apiVersion: 'v1', kind: 'Pod', name, uid },
    },
  });
  return status;
}

/** Keeps a pod's tokens fresh. Resolves to the time of their next renewal, if it has any. */
export async function ensureTokens(
  context: Context,
  pod: Pod,
): Promise<number | undefined> {
  const projections = (pod.spec.volumes ?? [])
    .flatMap(({ projected }) => projected?.sources ?? [])
    .flatMap(({ serviceAccountToken }) => serviceAccountToken ?? []);
  if (projections.length === 0) {
    return undefined;
  }
  const { secrets } = context.host;
  const name = tokenSecretName(pod);
  const secret = secrets.get(name);
  const { keysRotatedAt } = context.config;
  const { [RENEW_ANNOTATION]: due = '', [KEYS_ANNOTATION]: keys } =
    secret?.metadata.annotations ?? {};
  const dueAt = keys === keysRotatedAt ? Date.parse(due) : 0;
  const now = Date.now();
  if (isTwinOf(secret, pod) && dueAt > now) {
    return dueAt;
  }
  const tokens = await Promise.all(
    projections.map(each => requestToken(context, pod, each)),
  );
  const expiry = Math.min(
    ...tokens.map(each => Date.parse(each.expirationTimestamp)),
  );
  // Half of the shortest life, which is ten minutes, leaves the kubelet time to pass the change on.
  const renewAt = (now + expiry) / 2;
  const annotations = {
    [RENEW_ANNOTATION]: new Date(renewAt).toISOString(),
    ...(keysRotatedAt && { [KEYS_ANNOTATION]: keysRotatedAt }),
  };
  const wanted = {
    metadata: twinMetadata(context, pod, { name, annotations }),
    stringData: Object.fromEntries(
      projections.map((each, index) => [tokenKey(each), tokens[index].token]),
    ),
  };
  await ensureTwin(secrets, wanted);
  return renewAt;
}
