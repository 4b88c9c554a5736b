import type { Files } from '../../kube/secrets';
import { minorOf } from '../../model/versions';
import type { TenantPlan, Workload } from '../Distribution';
import { AUTHORIZATION_FILE, authorizationFiles } from './authorization';
import { filePath, Flags } from './containers';
import { jwtAuthenticator } from './oidc';

/** How long a pod stays on a node that is down, unless it says otherwise: ten years. A device that is cut off still runs its pods, and would stop those that were evicted meanwhile. */
export const DEFAULT_TOLERATION_SECONDS = 10 * 365 * 86_400;

/** The flags that every API server gets. Three point it at {@link apiServerFiles}. */
export const API_SERVER_FLAGS: Flags = {
  'encryption-provider-config': filePath('encryption.json'),
  'authentication-config': filePath('authentication.json'),
  'authorization-config': filePath(AUTHORIZATION_FILE),
  // The pod's address is of no use to nodes, so the backend writes the `kubernetes` endpoints.
  'endpoint-reconciler-type': 'none',
  'default-unreachable-toleration-seconds': DEFAULT_TOLERATION_SECONDS,
  // Kubernetes never postpones an eviction, so this also decides for a device that is cut off while it is not Ready.
  'default-not-ready-toleration-seconds': DEFAULT_TOLERATION_SECONDS,
};

/** `openPaths` answer without credentials, as the health paths do. */
export function apiServerFiles(
  { identity, spec, profile, refusedDevices }: TenantPlan,
  openPaths: string[] = [],
): Files {
  const keys = [{ name: 'key-1', secret: identity.encryptionKey }];
  const version = minorOf(spec.version) >= 34 ? 'v1' : 'v1beta1';
  return {
    ...authorizationFiles(refusedDevices),
    'datastore-ca.crt': identity.datastoreCa.cert,
    'encryption.json': JSON.stringify({
      apiVersion: 'apiserver.config.k8s.io/v1',
      kind: 'EncryptionConfiguration',
      resources: [
        { resources: ['secrets'], providers: [{ secretbox: { keys } }] },
      ],
    }),
    'authentication.json': JSON.stringify({
      apiVersion: `apiserver.config.k8s.io/${version}`,
      kind: 'AuthenticationConfiguration',
      jwt: profile.oidc && [jwtAuthenticator(profile.oidc)],
      anonymous: {
        enabled: true,
        conditions: ['/readyz', '/livez', ...openPaths].map(path => ({ path })),
      },
    }),
  };
}

export function datastoreClientCertificate({
  identity,
}: TenantPlan): Workload['certificates'] {
  return {
    'datastore-client': { ca: identity.datastoreCa, commonName: 'server' },
  };
}
