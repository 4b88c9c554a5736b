// What the admin of a cluster can make for themselves, none of which the backend lists or revokes.
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import {
  eventually,
  kubectlWith,
  writeTempFile,
  type Kubectl,
} from '../harness';
import { asUser, UNAUTHORIZED } from './credentials';

const HAND_MADE_TOKEN = 'byhand.0123456789abcdef';

/** A request that any user who is signed in may make. */
export const READ_VERSION = ['get', '--raw=/version'];

export function createIn(kubectl: Kubectl, input: object): Promise<string> {
  return kubectl(['create', '--validate=false', '--filename=-'], { input });
}

/** Asks for a client certificate, and gives its key. */
export async function requestCertificate(
  kubectl: Kubectl,
  name: string,
  signerName: string = 'kubernetes.io/kube-apiserver-client',
): Promise<string> {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  const request = execFileSync('openssl', [
    ...['req', '-new', '-subj', `/CN=${name}`],
    ...['-key', writeTempFile('client.key', key)],
  ]).toString('base64');
  await createIn(kubectl, {
    apiVersion: 'certificates.k8s.io/v1',
    kind: 'CertificateSigningRequest',
    metadata: { name },
    spec: { request, signerName, usages: ['client auth'] },
  });
  return key;
}

function awaitField(
  kubectl: Kubectl,
  object: string,
  path: string,
): Promise<string> {
  return eventually(async () => {
    const value = await kubectl(['get', object, `--output=jsonpath={${path}}`]);
    expect(value).not.toBe('');
    return value;
  });
}

/** Makes one credential of each kind with an admin's kubeconfig, and leaves a certificate request pending. Gives a kubeconfig for each. */
export async function makeOwnCredentials(
  kubeconfig: string,
): Promise<Record<string, string>> {
  const kubectl = kubectlWith(kubeconfig);
  const key = await requestCertificate(kubectl, 'signed');
  await kubectl(['certificate', 'approve', 'signed']);
  await requestCertificate(kubectl, 'pending');
  await createIn(kubectl, {
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'kubernetes.io/service-account-token',
    metadata: {
      name: 'legacy',
      annotations: { 'kubernetes.io/service-account.name': 'default' },
    },
  });
  const [id, secret] = HAND_MADE_TOKEN.split('.');
  await createIn(kubectl, {
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'bootstrap.kubernetes.io/token',
    metadata: {
      name: `bootstrap-token-${id}`,
      namespace: 'kube-system',
      finalizers: ['example.com/hold'],
    },
    stringData: {
      'token-id': id,
      'token-secret': secret,
      'usage-bootstrap-authentication': 'true',
    },
  });
  const withToken = (token: string): string =>
    asUser(kubeconfig, { token: token.trim() });
  return {
    kubeconfig,
    certificate: asUser(kubeconfig, {
      'client-certificate-data': await awaitField(
        kubectl,
        'csr/signed',
        '.status.certificate',
      ),
      'client-key-data': btoa(key),
    }),
    legacyToken: withToken(
      atob(await awaitField(kubectl, 'secret/legacy', '.data.token')),
    ),
    boundToken: withToken(await kubectl(['create', 'token', 'default'])),
    bootstrapToken: withToken(HAND_MADE_TOKEN),
  };
}

/** The names of the kubeconfigs that their cluster still takes. Any failure but a 401 is thrown. */
export async function stillWorking(
  kubeconfigs: Record<string, string>,
): Promise<string[]> {
  const working: string[] = [];
  for (const [name, kubeconfig] of Object.entries(kubeconfigs)) {
    await kubectlWith(kubeconfig)(READ_VERSION).then(
      () => working.push(name),
      error => UNAUTHORIZED.test(error.message) || Promise.reject(error),
    );
  }
  return working;
}
