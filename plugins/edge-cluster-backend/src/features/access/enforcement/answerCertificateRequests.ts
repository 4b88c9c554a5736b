import { z } from 'zod';
import {
  NODE_USER_PREFIX,
  readmittedGroup,
} from '../../../distributions/common/authorization';
import { CONTROLLER_ACTOR, recordChange } from '../../../hosts/changeEvents';
import { ignoreStatus } from '../../../kube/KubeApiError';
import { Kinds, resourcePath, type ResourceType } from '../../../kube/objects';
import { ordinalOf } from '../../../model/names';
import {
  isAfter,
  type RetiredDevice,
  revocationsOf,
} from '../../../model/revocations';
import {
  readSigningRequest,
  type KeyPair,
  type SigningRequest,
} from '../../../pki/certificates';
import type { DeviceToken } from '../../../tenant/joinTokens';
import { checked, clipped, listOf, timestamp } from '../../../util/untrusted';
import { readmit } from './retiredDevices';
import type { Sweep } from './Sweep';

const SIGNER = 'kubernetes.io/kube-apiserver-client-kubelet';
const TOKEN_USER_PREFIX = 'system:bootstrap:';
// Each answer changes a request, and that change starts the next sweep.
const MAX_PER_SWEEP = 50;

const requestSchema = z.object({
  metadata: z.object({
    name: clipped(),
    uid: clipped(),
    creationTimestamp: timestamp,
  }),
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

async function patchStatus(
  { tenant }: Sweep,
  { metadata: { name, uid } }: Request,
  subresource: 'status' | 'approval',
  status: object,
): Promise<void> {
  const path = `${resourcePath(Kinds.CertificateSigningRequest, {
    name,
  })}/${subresource}`;
  await ignoreStatus(404, tenant.patch(path, { metadata: { uid }, status }));
}

function decide(
  sweep: Sweep,
  request: Request,
  type: 'Approved' | 'Denied',
  message: string,
): Promise<void> {
  const conditions = [{ type, status: 'True', reason: 'EdgeCluster', message }];
  return patchStatus(sweep, request, 'approval', { conditions });
}

/** The controller manager signs what is approved, but cannot add the group that a retired device's name needs. */
async function approve(
  sweep: Sweep,
  request: Request,
  {
    signing,
    ca,
    retired,
  }: { signing: SigningRequest; ca: KeyPair; retired?: RetiredDevice },
): Promise<void> {
  if (retired && !request.status.certificate) {
    const pem = await signing.sign(ca, [
      'system:nodes',
      readmittedGroup(retired),
    ]);
    await patchStatus(sweep, request, 'status', { certificate: btoa(pem) });
  }
  await decide(sweep, request, 'Approved', 'The device may have this name.');
}

/** Completes "refused a device, since …". */
async function whyRefused(
  { tenant, cluster }: Sweep,
  { token }: DeviceToken,
  name: string,
): Promise<string | undefined> {
  if (!name || ordinalOf('worker', name) >= 0) {
    return "it asks for a name that is no device's";
  }
  if ((token.nodeName ?? name) !== name) {
    return `it asks for the name ${name}, and the join token ${token.id} admits only ${token.nodeName}`;
  }
  if (
    revocationsOf(cluster).nodes.some(
      node => node.name === name && !isAfter(node, token.createdAt),
    )
  ) {
    return `the name ${name} was retired after the join token ${token.id} was issued`;
  }
  return (await tenant.get(Kinds.Node, { name }))
    ? `the cluster has a node named ${name}. Retire that one first`
    : undefined;
}

/** Admits devices by their tokens, and renews the certificates of devices that have a retired device's name. Returns the types to watch for more. */
export async function answerCertificateRequests(
  sweep: Sweep,
  tokens: DeviceToken[],
  ca: KeyPair,
): Promise<ResourceType[]> {
  const { tenant, host, cluster } = sweep;
  const { nodes } = revocationsOf(cluster);
  if (tokens.length === 0 && !nodes.some(({ readmittedAt }) => readmittedAt)) {
    return [];
  }
  const tokenOf = ({ spec }: Request): DeviceToken | undefined =>
    tokens.find(({ token }) => spec.username === TOKEN_USER_PREFIX + token.id);
  const isRenewal = ({ spec }: Request): boolean =>
    nodes.some(
      node =>
        spec.username === NODE_USER_PREFIX + node.name &&
        spec.groups.includes(readmittedGroup(node)),
    );
  const requests = await tenant.listAs(
    Kinds.CertificateSigningRequest,
    { fieldSelector: `spec.signerName=${SIGNER}` },
    item =>
      [checked(requestSchema, item, 'certificate request')].filter(
        request =>
          request.status.conditions.length === 0 &&
          (tokenOf(request) || isRenewal(request)),
      ),
  );
  for (const request of requests.slice(0, MAX_PER_SWEEP)) {
    const signing = readSigningRequest(
      Buffer.from(request.spec.request, 'base64').toString(),
    );
    const user = signing?.commonName ?? '';
    const name = user.startsWith(NODE_USER_PREFIX)
      ? user.slice(NODE_USER_PREFIX.length, 300)
      : '';
    const retired = nodes.find(node => node.name === name);
    const token = tokenOf(request);
    const refusal = token
      ? await whyRefused(sweep, token, name)
      : user !== request.spec.username && "it asks for another node's name";
    if (refusal || !signing) {
      await decide(sweep, request, 'Denied', `Refused, since ${refusal}.`);
      await recordChange(host, cluster, CONTROLLER_ACTOR, {
        reason: 'DeviceRefused',
        did: `refused a device, since ${refusal}`,
      });
      continue;
    }
    if (retired && !retired.readmittedAt) {
      await readmit(sweep, retired, request.metadata.creationTimestamp);
    }
    await approve(sweep, request, { signing, ca, retired });
  }
  return tokens.length > 0 ? [Kinds.CertificateSigningRequest] : [];
}
