import type { KubeClient } from '../../../kube/KubeClient';
import { ENROLMENT_USER } from '../../../tenant/enrolmentAccess';
import type { DeviceToken } from '../../../tenant/joinTokens';
import {
  type CertificateRequest,
  CREDENTIAL_ID,
  visitRequests,
} from './certificateRequests';

const TOKEN_USER_PREFIX = 'system:bootstrap:';
/** docs/limits.md states this. */
export const MAX_REQUESTS_PER_TOKEN = 500;
const MAX_READ_PER_SWEEP = 1_000;

export interface OpenRequest {
  request: CertificateRequest;
  /** Absent for a node's renewal. */
  held?: DeviceToken;
}

export interface Survey {
  /** The oldest requests that have no answer, oldest first. A node has at most one. */
  open: OpenRequest[];
  /** The names of each token's requests, up to one more than it may make. */
  made: Map<DeviceToken, Set<string>>;
}

function isMadeWith(
  { spec }: CertificateRequest,
  { token, admissions }: DeviceToken,
): boolean {
  return admissions?.requireApproval
    ? spec.username === ENROLMENT_USER &&
        spec.extra?.[CREDENTIAL_ID][0] === (admissions.credentialId ?? '')
    : spec.username === TOKEN_USER_PREFIX + token.id;
}

/** Whether the request was made with an earlier token of the same id. */
export function isStale({ request, held }: OpenRequest): boolean {
  return request.metadata.creationTimestamp < (held?.token.createdAt ?? '');
}

function oldest(open: OpenRequest[]): OpenRequest[] {
  return open
    .sort(({ request: a }, { request: b }) =>
      a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp),
    )
    .slice(0, MAX_READ_PER_SWEEP);
}

/** Reads the requests of these tokens, and the renewals, in bounded memory. */
export async function surveyRequests(
  tenant: KubeClient,
  tokens: DeviceToken[],
  isRenewal: (request: CertificateRequest) => boolean,
): Promise<Survey> {
  const made = new Map(tokens.map(held => [held, new Set<string>()]));
  const renewing = new Set<string>();
  let open: OpenRequest[] = [];
  await visitRequests(tenant, request => {
    const { metadata, spec, status } = request;
    const held = tokens.find(each => isMadeWith(request, each));
    const names = held && !isStale({ request, held }) && made.get(held);
    if (names && names.size <= MAX_REQUESTS_PER_TOKEN) {
      names.add(metadata.name);
    }
    if (status.conditions.length > 0) {
      return;
    }
    if (held) {
      open.push({ request, held });
    } else if (isRenewal(request) && !renewing.has(spec.username)) {
      renewing.add(spec.username);
      open.push({ request });
    }
    if (open.length === 2 * MAX_READ_PER_SWEEP) {
      open = oldest(open);
    }
  });
  return { open: oldest(open), made };
}
