import { z } from 'zod';
import { applyIfOutdated } from '../kube/converge';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, type Manifest, manifest, resourcePath } from '../kube/objects';
import { accountWithRole, clusterRoleBinding, rule } from '../kube/rbac';
import { ENROLMENT_SIGNER } from '../model/names';
import { parseJson } from '../util/json';
import { checked, clipped, timestamp } from '../util/untrusted';

// A k3s server gives a node's certificate to any bootstrap token. So a token that needs approval is a
// ServiceAccount's, which can only ask. It is bound to the join token's Secret, and ends with that.

const NAME = 'edge-cluster-enrolment';
const ACCOUNT = { name: NAME, namespace: 'kube-system' };
const SHORTEST_LIFE_SECONDS = 600;

export const ENROLMENT_USER = `system:serviceaccount:${ACCOUNT.namespace}:${NAME}`;
/** The group of the bootstrap tokens that are issued for devices. */
export const DEVICE_TOKEN_GROUP = 'system:bootstrappers:edge-cluster:devices';

/** Keeps a token's holder from storing large objects, or requests that the backend would not count. */
function requestPolicy(): Manifest[] {
  const name = { name: NAME };
  const spec = {
    matchConstraints: {
      resourceRules: [
        {
          apiGroups: ['certificates.k8s.io'],
          apiVersions: ['*'],
          operations: ['CREATE'],
          resources: ['certificatesigningrequests'],
        },
      ],
    },
    matchConditions: [
      {
        name: 'join-token',
        expression: `request.userInfo.username == '${ENROLMENT_USER}' || '${DEVICE_TOKEN_GROUP}' in request.userInfo.groups`,
      },
    ],
    variables: [
      {
        name: 'notes',
        expression:
          'has(object.metadata.annotations) ? object.metadata.annotations : {}',
      },
    ],
    validations: [
      {
        expression: `object.spec.signerName == '${ENROLMENT_SIGNER}' && size(object.spec.request) <= 4096 &&
          !has(object.metadata.labels) && !has(object.metadata.finalizers) && !has(object.metadata.ownerReferences) &&
          size(variables.notes) <= 2 && variables.notes.all(key, size(variables.notes[key]) <= 253)`,
        reason: 'Forbidden',
        message: "A join token may only ask for a node's certificate",
      },
    ],
  };
  return [
    manifest(Kinds.ValidatingAdmissionPolicy, name, { spec }),
    manifest(Kinds.ValidatingAdmissionPolicyBinding, name, {
      spec: { policyName: NAME, validationActions: ['Deny'] },
    }),
  ];
}

/** Lets join tokens make certificate requests, and read the answers. */
export async function allowEnrolment(tenant: KubeClient): Promise<void> {
  const objects = [
    ...requestPolicy(),
    ...accountWithRole(ACCOUNT, NAME, [
      rule('certificates.k8s.io', 'certificatesigningrequests', 'create get'),
    ]),
    clusterRoleBinding({ name: `${NAME}-tokens` }, NAME, {
      kind: 'Group',
      name: DEVICE_TOKEN_GROUP,
    }),
  ];
  for (const object of objects) {
    await applyIfOutdated(tenant.unrefused(), object);
  }
}

const answerSchema = z.object({
  status: z.object({
    token: z
      .string()
      .max(4_096)
      .regex(/^[\w-]+\.[\w-]+\.[\w-]+$/),
    expirationTimestamp: timestamp,
  }),
});
const claimsSchema = z.object({ jti: clipped(100) });

export interface EnrolmentCredential {
  value: string;
  id: string;
  expiresAt: string;
}

/** Issues a credential that lasts while this Secret in kube-system does. */
export async function issueEnrolmentCredential(
  tenant: KubeClient,
  secret: { name: string; uid: string },
  lifeSeconds: number,
): Promise<EnrolmentCredential> {
  const spec = {
    expirationSeconds: Math.max(lifeSeconds, SHORTEST_LIFE_SECONDS),
    boundObjectRef: { apiVersion: 'v1', kind: 'Secret', ...secret },
  };
  const answer = await tenant.unrefused().json({
    method: 'POST',
    path: `${resourcePath(Kinds.ServiceAccount, ACCOUNT)}/token`,
    body: { spec },
  });
  const { status } = checked(answerSchema, answer, 'token');
  const claims = Buffer.from(status.token.split('.')[1], 'base64url');
  const { jti } = checked(claimsSchema, parseJson(claims.toString()), 'token');
  return {
    value: status.token,
    id: `JTI=${jti}`,
    expiresAt: status.expirationTimestamp,
  };
}
