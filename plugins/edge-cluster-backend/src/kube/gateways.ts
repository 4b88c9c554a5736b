import type { V1LabelSelector } from '@kubernetes/client-node';

/** One listener of a Gateway. */
export interface Listener {
  protocol: string;
  hostname?: string;
  allowedRoutes?: {
    kinds?: Array<{ kind: string }>;
    namespaces?: { from?: string; selector?: V1LabelSelector };
  };
}

/** Whether a listener takes the HTTPRoutes of every name directly under a domain. */
export function servesDomain(
  { protocol, hostname, allowedRoutes }: Listener,
  domain: string,
): boolean {
  const kinds = allowedRoutes?.kinds ?? [];
  return (
    ['HTTP', 'HTTPS'].includes(protocol) &&
    (kinds.length === 0 || kinds.some(({ kind }) => kind === 'HTTPRoute')) &&
    (!hostname ||
      (hostname.startsWith('*.') && `.${domain}`.endsWith(hostname.slice(1))))
  );
}
