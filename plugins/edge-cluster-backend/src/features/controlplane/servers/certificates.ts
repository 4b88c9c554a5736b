import { expiryOf, RENEW_BEFORE_MS } from '../../../pki/certificates';
import { outputOf, StepContext } from '../../../engine/Step';

const CA_WARNING_MS = 365 * 86_400_000;

/** Records when the control plane's certificates expire, and returns the time until they are due for renewal. */
export function recordCertificates(
  context: Pick<StepContext, 'found' | 'record' | 'details'>,
  now: number,
): number {
  const { serverCa, clientCa, requestHeaderCa, datastoreCa } = outputOf(
    context,
    'identity',
  );
  const caExpiry = Math.min(
    ...[serverCa, clientCa, requestHeaderCa, datastoreCa].map(({ cert }) =>
      expiryOf(cert),
    ),
  );
  const expiry = Math.min(...outputOf(context, 'certificateExpiries'));
  const [expiresAt, renewsAt, caExpiresAt] = [
    expiry,
    expiry - RENEW_BEFORE_MS,
    caExpiry,
  ].map(time => new Date(time).toISOString());
  context.record.certificates = { expiresAt, renewsAt, caExpiresAt };
  context.details.set(
    'CaValid',
    caExpiry - now > CA_WARNING_MS
      ? undefined
      : {
          reason: 'CaExpiring',
          message: `The cluster stops working at ${caExpiresAt}, when its CAs expire. New ones would lock out every node and kubeconfig, so none are made. Move its workloads to a new cluster.`,
        },
  );
  return Math.max(0, expiry - RENEW_BEFORE_MS - now);
}
