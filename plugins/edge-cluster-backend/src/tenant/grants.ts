import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { unless } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import {
  Kinds,
  KubeObject,
  manifest,
  ownerReference,
  resourcePath,
} from '../kube/objects';
import { clusterRoleBinding } from '../kube/rbac';
import { API_GROUP } from '../model/EdgeCluster';

const NAMESPACE = 'edge-cluster-access';
const GRANT_LABEL = `${API_GROUP}/grant`;
const HOLDER_ANNOTATION = `${API_GROUP}/issued-to`;
const EXPIRY_ANNOTATION = `${API_GROUP}/expires-at`;
const MOST_PRUNED_AT_ONCE = 20;

const tokenAnswerSchema = z.object({
  status: z.object({ token: z.string(), expirationTimestamp: z.string() }),
});

export interface Grant {
  id: string;
  token: string;
  expiresAt: string;
}

function bindingName(id: string): string {
  return `edge-cluster:grant-${id}`;
}

export function revokeGrant(client: KubeClient, id: string): Promise<void> {
  return client.delete(Kinds.ClusterRoleBinding, { name: bindingName(id) });
}

/** Their tokens no longer work. The account and the Secret go with the binding that owns them. */
async function pruneExpired(client: KubeClient): Promise<void> {
  const bindings = await client.list<KubeObject>(Kinds.ClusterRoleBinding, {
    labelSelector: GRANT_LABEL,
  });
  const expired = bindings.filter(
    ({ metadata }) =>
      Date.parse(metadata.annotations?.[EXPIRY_ANNOTATION] ?? '') < Date.now(),
  );
  await Promise.all(
    expired
      .slice(0, MOST_PRUNED_AT_ONCE)
      .map(({ metadata }) => client.delete(Kinds.ClusterRoleBinding, metadata)),
  );
}

/** Gives one holder a ServiceAccount of their own, and a token that ends with its life or with its Secret. */
export async function grantAdmin(
  client: KubeClient,
  holder: string,
  lifeSeconds: number,
): Promise<Grant> {
  const id = randomBytes(8).toString('hex');
  const account = { name: `grant-${id}`, namespace: NAMESPACE };
  const marks = {
    labels: { [GRANT_LABEL]: id },
    annotations: {
      [HOLDER_ANNOTATION]: holder,
      [EXPIRY_ANNOTATION]: new Date(
        Date.now() + lifeSeconds * 1000,
      ).toISOString(),
    },
  };
  const [binding] = await Promise.all([
    client.create(
      clusterRoleBinding({ name: bindingName(id), ...marks }, 'cluster-admin', {
        kind: 'ServiceAccount',
        ...account,
      }),
    ),
    unless(409, client.create(manifest(Kinds.Namespace, { name: NAMESPACE }))),
    pruneExpired(client),
  ]);

  const metadata = {
    ...account,
    ...marks,
    ownerReferences: [ownerReference(Kinds.ClusterRoleBinding, binding)],
  };
  const [secret] = await Promise.all([
    client.create(manifest(Kinds.Secret, metadata)),
    client.create(manifest(Kinds.ServiceAccount, metadata)),
  ]);
  const answer = await client.json({
    method: 'POST',
    path: `${resourcePath(Kinds.ServiceAccount, account)}/token`,
    body: {
      apiVersion: 'authentication.k8s.io/v1',
      kind: 'TokenRequest',
      spec: {
        expirationSeconds: lifeSeconds,
        boundObjectRef: {
          apiVersion: 'v1',
          kind: 'Secret',
          name: account.name,
          uid: secret.metadata.uid,
        },
      },
    },
  });
  const { token, expirationTimestamp } = tokenAnswerSchema.parse(answer).status;
  return { id, token, expiresAt: expirationTimestamp };
}
