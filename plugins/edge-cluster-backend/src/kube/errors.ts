// The errors that only their text tells apart. Check these patterns against each new Kubernetes or etcd.

import { isError } from '@backstage/errors';
import { errorMessage } from '../util/errorMessage';
import { isKubeError, KubeApiError } from './KubeApiError';

function says(
  pattern: RegExp,
  ...codes: number[]
): (error: unknown) => error is KubeApiError {
  return (error): error is KubeApiError =>
    isKubeError(error, ...codes) && pattern.test(error.message);
}

/** RBAC has refused, as opposed to admission or a quota. */
export const isRbacDenial = says(/cannot \w+ resource/, 403);
/** RBAC or deploy/admission-policy.yaml has refused, or the backend may not bind a role. */
export const isOutsideRights = says(
  /cannot \w+ resource|attempting to grant RBAC|clusterroles\S* "[^"]+" not found|Edge Cluster may write only/,
  403,
  404,
);
/** The object's namespace, or the CRD of its kind, is being deleted. */
export const isTerminating = says(/being terminated|is terminating/, 403, 405);
export const isQuotaRace = says(/cannot be fulfilled on resourcequotas/, 409);
/** A webhook could not be reached or gave no answer, as opposed to refusing the write. */
export const isWebhookDown = says(/failed calling webhook/, 500);
/** The quota is so new that its controller has not counted what is in use. */
export const isQuotaUncounted = says(/status unknown for quota/, 403);
/** The claim's storage class does not let volumes grow. */
export const isResizeRefused = says(/resize/, 403);
/** etcd has already compacted the revision. */
export const isCompacted = says(/compacted/, 400);
/** An applied object has an unknown field, a wrong type, or text that is no base64, quantity or time. */
export const isUnreadableObject = says(/typed patch|failed to convert/, 500);

/** Whether a cluster's own rules or its full datastore refuse a write, so that a retry will not help. */
export function isRefusedWrite(error: unknown): error is KubeApiError {
  return (
    isKubeError(error, 400, 403, 422) ||
    says(/webhook|database space exceeded/, 500)(error)
  );
}

/** Like `isRbacDenial`, for an error of ours that quotes the refusal. */
export function quotesRbacDenial(error: unknown): error is Error {
  return (
    isError(error) &&
    / is forbidden: User "[^"]+" cannot \w+ resource/.test(error.message)
  );
}

export function namesWebhook(error: unknown): error is KubeApiError {
  return error instanceof KubeApiError && /webhook "/.test(error.message);
}

/** A timeout counts too, since a webhook may hang for longer than a request waits. */
export function mayBeAdmission(error: unknown): boolean {
  return /admission webhook|calling webhook|AdmissionPolicy|^no answer within/.test(
    errorMessage(error),
  );
}

/** No route led to a tenant's API server. */
export class NoConnectionError extends Error {}

/** Whether the error is one that a tenant gives while its API server stops or starts. */
export function isServerDown(error: unknown): boolean {
  return (
    error instanceof NoConnectionError ||
    isKubeError(error, 503) ||
    (isError(error) && error.code === 'ECONNRESET')
  );
}
