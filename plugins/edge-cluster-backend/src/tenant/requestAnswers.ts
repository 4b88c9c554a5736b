import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { Kinds, resourcePath } from '../kube/objects';

/** A CertificateSigningRequest. Its UID keeps an answer from a later request of the same name. */
interface Request {
  metadata: { name: string; uid: string };
}

async function patchRequest(
  tenant: KubeClient,
  { metadata: { name, uid } }: Request,
  subresource: 'status' | 'approval',
  status: object,
): Promise<void> {
  const path = resourcePath(Kinds.CertificateSigningRequest, { name });
  await ignoreStatus(
    404,
    tenant.patch(`${path}/${subresource}`, { metadata: { uid }, status }),
  );
}

export function storeCertificate(
  tenant: KubeClient,
  request: Request,
  pem: string,
): Promise<void> {
  return patchRequest(tenant, request, 'status', { certificate: btoa(pem) });
}

/** The join command reads the reason and the message. */
export function decide(
  tenant: KubeClient,
  request: Request,
  reason: 'Admitted' | 'Refused' | 'Rejected',
  message: string,
): Promise<void> {
  const type = reason === 'Admitted' ? 'Approved' : 'Denied';
  const conditions = [{ type, status: 'True', reason, message }];
  return patchRequest(tenant, request, 'approval', { conditions });
}
