import { parse, stringify } from 'yaml';
import type { Kubectl } from '../harness';
import type { ControlPlane } from '../lifecycle/ControlPlane';
import { issueCertificate, readIdentity } from './backendInternals';

export const UNAUTHORIZED =
  /Unauthorized|must be logged in|provide credentials/;

/** Whether the cluster takes a token, also a join token in k3s's long form. */
export async function accepts(
  kubectl: Kubectl,
  token: string,
): Promise<boolean> {
  const input = {
    apiVersion: 'authentication.k8s.io/v1',
    kind: 'TokenReview',
    spec: { token: token.trim().replace(/^K10.*::/, '') },
  };
  const { status } = await kubectl.json<{
    status: { authenticated?: boolean };
  }>(['create', '--validate=false', '--filename=-'], { input });
  return status.authenticated === true;
}

/** The kubeconfig as it works once DNS gives this address for its server's name. */
export function resolvingTo(kubeconfig: string, address: string): string {
  const config = parse(kubeconfig);
  const { cluster } = config.clusters[0];
  const url = new URL(cluster.server);
  cluster['tls-server-name'] = url.hostname;
  cluster.server = `https://${address}:${url.port}`;
  return stringify(config);
}

/** The kubeconfig with another user, such as a client certificate. */
export function asUser(kubeconfig: string, user: object): string {
  const config = parse(kubeconfig);
  config.users[0].user = user;
  return stringify(config);
}

/** A kubeconfig's user named `till`, with a certificate of this cluster's CA. */
export async function clientCertificateOf(
  plane: ControlPlane,
): Promise<object> {
  const { data } = await plane.json<{ data: Record<string, string> }>(
    'secret/identity',
  );
  const { clientCa } = readIdentity(
    Object.fromEntries(
      Object.entries(data).map(([file, text]) => [file, atob(text)]),
    ),
  );
  const { cert, key } = await issueCertificate({
    ca: clientCa,
    commonName: 'till',
  });
  return {
    'client-certificate-data': btoa(cert),
    'client-key-data': btoa(key),
  };
}
