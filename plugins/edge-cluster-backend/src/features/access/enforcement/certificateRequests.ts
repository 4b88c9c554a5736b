import { isIP } from 'node:net';
import { z } from 'zod';
import { NODE_USER_PREFIX } from '../../../distributions/common/authorization';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds } from '../../../kube/objects';
import {
  ENROLMENT_ADDRESS_ANNOTATION,
  ENROLMENT_NAME_ANNOTATION,
  ENROLMENT_SIGNER,
} from '../../../model/names';
import {
  readSigningRequest,
  type SigningRequest,
} from '../../../pki/certificates';
import type { Applicant } from '../../../tenant/admissions';
import { checked, clipped, listOf, timestamp } from '../../../util/untrusted';

export const CREDENTIAL_ID = 'authentication.kubernetes.io/credential-id';

const requestSchema = z.object({
  metadata: z.object({
    name: clipped(),
    uid: clipped(),
    creationTimestamp: timestamp,
    annotations: z
      .object({
        [ENROLMENT_NAME_ANNOTATION]: clipped(300).optional(),
        [ENROLMENT_ADDRESS_ANNOTATION]: clipped(45).optional(),
      })
      .optional(),
  }),
  spec: z.object({
    request: clipped(16_384),
    username: clipped(300),
    groups: listOf(clipped(), 20),
    extra: z.object({ [CREDENTIAL_ID]: listOf(clipped(), 1) }).optional(),
  }),
  status: z.object({
    conditions: listOf(z.unknown(), 1),
    certificate: clipped(1).optional(),
  }),
});

/** A request for a node's client certificate. */
export type CertificateRequest = z.infer<typeof requestSchema>;

/** Gives each request to `visit`, and keeps none, since a token's holder can make any number. */
export async function visitRequests(
  tenant: KubeClient,
  visit: (request: CertificateRequest) => void,
): Promise<void> {
  await tenant.listAs(
    Kinds.CertificateSigningRequest,
    { fieldSelector: `spec.signerName=${ENROLMENT_SIGNER}` },
    item => {
      visit(checked(requestSchema, item, 'certificate request'));
      return [];
    },
  );
}

export interface Application {
  signing: SigningRequest;
  machine: Omit<Applicant, 'state'>;
}

/** A kubelet gives its name as the subject. The join command uses an annotation, since openssl refuses a long subject. */
export function readApplication({
  metadata: { annotations, creationTimestamp },
  spec,
}: CertificateRequest): Application | undefined {
  const signing = readSigningRequest(
    Buffer.from(spec.request, 'base64').toString(),
  );
  if (!signing) {
    return undefined;
  }
  const subject = signing.commonName.startsWith(NODE_USER_PREFIX)
    ? signing.commonName.slice(NODE_USER_PREFIX.length, 300)
    : '';
  const address = annotations?.[ENROLMENT_ADDRESS_ANNOTATION] ?? '';
  return {
    signing,
    machine: {
      name: annotations?.[ENROLMENT_NAME_ANNOTATION] ?? subject,
      fingerprint: signing.fingerprint,
      address: isIP(address) ? address : undefined,
      requestedAt: creationTimestamp,
    },
  };
}
