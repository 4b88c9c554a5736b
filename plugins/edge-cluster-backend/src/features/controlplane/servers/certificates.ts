import type { Learned } from '../../../engine/Step';
import { expiryOf, RENEW_BEFORE_MS } from '../../../pki/certificates';
import type { Identity } from '../../../pki/identity';

const CA_WARNING_MS = 365 * 86_400_000;

/** What the status says of the certificates, of which the first expires at `expiry`, and the time until their renewal. */
export function describeCertificates(
  { serverCa, clientCa, requestHeaderCa, datastoreCa }: Identity,
  expiry: number,
  now: number,
): Required<Omit<Learned, 'outputs'>> & { renewInMs: number } {
  const caExpiry = Math.min(
    ...[serverCa, clientCa, requestHeaderCa, datastoreCa].map(({ cert }) =>
      expiryOf(cert),
    ),
  );
  const [expiresAt, renewsAt, caExpiresAt] = [
    expiry,
    expiry - RENEW_BEFORE_MS,
    caExpiry,
  ].map(time => new Date(time).toISOString());
  const message = `The cluster stops working at ${caExpiresAt}, when its CAs expire. New ones would lock out every node and kubeconfig, so none are made. Move its workloads to a new cluster.`;
  return {
    renewInMs: Math.max(0, expiry - RENEW_BEFORE_MS - now),
    status: { certificates: { expiresAt, renewsAt, caExpiresAt } },
    conditions: {
      CaValid:
        caExpiry - now > CA_WARNING_MS
          ? undefined
          : { reason: 'CaExpiring', message },
    },
  };
}
