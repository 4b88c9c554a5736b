import { z } from 'zod';
import { NODE_USER_PREFIX } from '../../../distributions/common/authorization';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds } from '../../../kube/objects';
import { type KeyPair, readServingRequest } from '../../../pki/certificates';
import { decide, storeCertificate } from '../../../tenant/requestAnswers';
import { checked, clipped, listOf } from '../../../util/untrusted';

const SIGNER = 'kubernetes.io/kubelet-serving';
// A wildcard or a capital letter would make a certificate that also fits other nodes' names.
const NODE_NAME = /^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/;
// Each answer changes a request, and that change starts the next round.
const MAX_PER_ROUND = 20;

const requestSchema = z.object({
  metadata: z.object({ name: clipped(), uid: clipped() }),
  spec: z.object({
    request: clipped(16_384),
    username: clipped(300),
    groups: listOf(clipped(), 20),
  }),
  status: z.object({
    conditions: listOf(z.unknown(), 1),
    certificate: clipped(1).optional(),
  }),
});

type Request = z.infer<typeof requestSchema>;

function isOpenRequestOfNode({ spec, status }: Request): boolean {
  return (
    status.conditions.length === 0 &&
    spec.username.startsWith(NODE_USER_PREFIX) &&
    spec.groups.includes('system:nodes')
  );
}

async function answer(
  tenant: KubeClient,
  request: Request,
  ca: KeyPair,
): Promise<void> {
  const { spec, status } = request;
  const node = spec.username.slice(NODE_USER_PREFIX.length);
  const asked = readServingRequest(
    Buffer.from(spec.request, 'base64').toString(),
  );
  if (
    !NODE_NAME.test(node) ||
    asked?.commonName !== spec.username ||
    asked.dnsNames.join() !== node
  ) {
    await decide(
      tenant,
      request,
      'Refused',
      'A node may ask for its own name, and no other.',
    );
    return;
  }
  if (!status.certificate) {
    await storeCertificate(tenant, request, await asked.sign(ca));
  }
  await decide(tenant, request, 'Admitted', 'The node asks for its own name.');
}

/**
 * Gives each kubelet that asks a serving certificate for its own name, at its first start and at each renewal.
 * The backend signs it, so that it holds just what was checked here.
 */
export async function signServingRequests(
  tenant: KubeClient,
  ca: KeyPair,
): Promise<void> {
  // One request of each node, so that a node with many holds up no other, and takes no more memory.
  const ofNodes = new Map<string, Request>();
  await tenant.listAs(
    Kinds.CertificateSigningRequest,
    { fieldSelector: `spec.signerName=${SIGNER}` },
    item => {
      const request = checked(requestSchema, item, 'certificate request');
      if (isOpenRequestOfNode(request) && ofNodes.size < MAX_PER_ROUND) {
        ofNodes.set(request.spec.username, request);
      }
      return [];
    },
  );
  for (const request of ofNodes.values()) {
    await answer(tenant, request, ca);
  }
}
