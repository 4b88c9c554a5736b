import type { RbacV1Subject } from '@kubernetes/client-node';
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { isKubeError, ignoreStatus } from '../../../kube/KubeApiError';
import type { KubeClient } from '../../../kube/KubeClient';
import {
  Kinds,
  Manifest,
  manifest,
  ManifestMetadata,
  ObjectName,
  ownerReference,
  resourcePath,
} from '../../../kube/objects';
import { clusterRoleBinding } from '../../../kube/rbac';
import type { Scope } from '../../../model/accessRules';
import { sleep } from '../../../util/timing';
import {
  anchorMetadata,
  anchorName,
  Grant,
  GRANT_NAMESPACE,
  GrantTerms,
  revokeGrant,
  secretOf,
} from './grants';
import { reclaimNamespace } from './namespaces';

export interface IssuedGrant extends Grant {
  token: string;
}

const CLUSTER_ROLES = { admin: 'cluster-admin', edit: 'edit', view: 'view' };
// Everyone has it already, so it can anchor a grant that must have nothing cluster-wide.
const EMPTY_ROLE = 'system:basic-user';
// Kubernetes' own view role leaves out nodes, which the cluster's page shows to the same people.
const NODE_VIEWER = manifest(
  Kinds.ClusterRole,
  { name: 'edge-cluster:view-nodes' },
  {
    rules: [
      {
        apiGroups: [''],
        resources: ['nodes'],
        verbs: ['get', 'list', 'watch'],
      },
    ],
  },
);
// Admission goes by the API server's caches, which take a moment to drop a quota.
const RECLAIM_MS = 500;
const EFFECT_TRIES = 150;
const EFFECT_POLL_MS = 100;

const tokenAnswerSchema = z.object({
  status: z.object({
    token: z.string().max(16_384),
    expirationTimestamp: z.iso.datetime(),
  }),
});
const allowedSchema = z.object({
  status: z.object({ allowed: z.literal(true) }),
});

/** The tenant's RBAC, refusals and audit log all show this name, so it tells who the holder is. */
export function accountName(holderRef: string, id: string): string {
  const words = holderRef.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return [...words, ''].join('-').slice(0, 200) + id;
}

/** What a grant needs beside its anchor. */
function furtherBindings(
  { role, namespaces }: Scope,
  owned: ManifestMetadata,
  subject: RbacV1Subject,
): Manifest[] {
  if (namespaces) {
    return [...new Set(namespaces)].map(namespace => ({
      ...clusterRoleBinding(
        { ...owned, namespace },
        CLUSTER_ROLES[role],
        subject,
      ),
      type: Kinds.RoleBinding,
    }));
  }
  const metadata = { ...owned, name: `${owned.name}-nodes` };
  return role === 'view'
    ? [clusterRoleBinding(metadata, NODE_VIEWER.metadata.name, subject)]
    : [];
}

/** A binding takes a moment, and a new cluster fills in its roles some seconds after it answers. Admins may have emptied them, so this gives up quietly. */
async function waitForEffect(
  client: KubeClient,
  account: ObjectName,
  { namespaces }: Scope,
): Promise<void> {
  const spec = {
    user: `system:serviceaccount:${account.namespace}:${account.name}`,
    resourceAttributes: {
      verb: 'get',
      resource: 'pods',
      namespace: namespaces?.at(-1),
    },
  };
  for (let tries = 0; tries < EFFECT_TRIES; tries++) {
    const review = await client.json({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/subjectaccessreviews',
      body: { spec },
    });
    if (allowedSchema.safeParse(review).success) {
      return;
    }
    await sleep(EFFECT_POLL_MS);
  }
}

async function build(
  client: KubeClient,
  grant: Grant,
  lifeSeconds: number,
): Promise<IssuedGrant> {
  const { id, holder, scope } = grant;
  const account = {
    name: accountName(holder.ref, id),
    namespace: GRANT_NAMESPACE,
  };
  const subject = { kind: 'ServiceAccount', ...account };
  const [anchor] = await Promise.all([
    client.create(
      clusterRoleBinding(
        anchorMetadata(grant),
        scope.namespaces ? EMPTY_ROLE : CLUSTER_ROLES[scope.role],
        subject,
      ),
    ),
    ignoreStatus(
      409,
      client.create(manifest(Kinds.Namespace, { name: GRANT_NAMESPACE })),
    ),
    scope.role === 'view' && !scope.namespaces && client.apply(NODE_VIEWER),
  ]);

  const ownerReferences = [ownerReference(Kinds.ClusterRoleBinding, anchor)];
  const [secret, , ...bindings] = await Promise.all([
    client.create(manifest(Kinds.Secret, { ...secretOf(id), ownerReferences })),
    client.create(
      manifest(Kinds.ServiceAccount, { ...account, ownerReferences }),
    ),
    ...furtherBindings(
      scope,
      { name: anchorName(id), ownerReferences },
      subject,
    ).map(binding =>
      // A namespace that is being deleted gets its binding once it is back, and the sweep may have made one already.
      ignoreStatus(409, client.create(binding)).catch(error =>
        isKubeError(error, 403) && error.message.includes('being terminated')
          ? undefined
          : Promise.reject(error),
      ),
    ),
  ]);
  const bound =
    scope.namespaces &&
    bindings.flatMap(binding => binding?.metadata.namespace ?? []);
  const [answer] = await Promise.all([
    client.json({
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
            name: secretOf(id).name,
            uid: secret.metadata.uid,
          },
        },
      },
    }),
    bound?.length === 0 ||
      waitForEffect(client, account, { ...scope, namespaces: bound }),
  ]);
  const status = tokenAnswerSchema.safeParse(answer).data?.status;
  if (!status) {
    throw new Error('its answer to a token request is malformed');
  }
  // The API server has its own clock, and may be set to issue shorter tokens.
  const expiresAt = new Date(status.expirationTimestamp).toISOString();
  if (expiresAt !== grant.expiresAt) {
    const metadata = anchorMetadata({ ...grant, expiresAt });
    await client.patch(resourcePath(Kinds.ClusterRoleBinding, metadata), {
      metadata,
    });
  }
  return { ...grant, expiresAt, token: status.token };
}

async function tryToIssue(
  client: KubeClient,
  terms: GrantTerms,
  lifeSeconds: number,
): Promise<IssuedGrant> {
  // In whole seconds, as a token states them.
  const now = Math.floor(Date.now() / 1000) * 1000;
  const grant: Grant = {
    ...terms,
    id: randomBytes(8).toString('hex'),
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + lifeSeconds * 1000).toISOString(),
  };
  try {
    return await build(client, grant, lifeSeconds);
  } catch (error) {
    // If this fails too, nobody has a token, and the record goes when it expires.
    await revokeGrant(client, grant.id).catch(() => {});
    throw error;
  }
}

/** Gives one holder a ServiceAccount of their own, and a token that ends with its life or when it is revoked. */
export async function issueGrant(
  tenant: KubeClient,
  terms: GrantTerms,
  lifeSeconds: number,
): Promise<IssuedGrant> {
  const client = tenant.unrefused();
  return tryToIssue(client, terms, lifeSeconds).catch(async error => {
    if (!isKubeError(error, 403)) {
      throw error;
    }
    await reclaimNamespace(client, GRANT_NAMESPACE);
    await sleep(RECLAIM_MS);
    return tryToIssue(client, terms, lifeSeconds);
  });
}

/** Gives a grant its role again in a namespace that has been made anew. */
export async function rebindGrant(
  client: KubeClient,
  { id, holder, scope }: Grant,
  namespace: string,
): Promise<void> {
  const name = anchorName(id);
  const anchor = await client.get(Kinds.ClusterRoleBinding, { name });
  if (anchor) {
    const ownerReferences = [ownerReference(Kinds.ClusterRoleBinding, anchor)];
    const subject = {
      kind: 'ServiceAccount',
      name: accountName(holder.ref, id),
      namespace: GRANT_NAMESPACE,
    };
    const [binding] = furtherBindings(
      { ...scope, namespaces: [namespace] },
      { name, ownerReferences },
      subject,
    );
    await ignoreStatus(409, client.create(binding));
  }
}
