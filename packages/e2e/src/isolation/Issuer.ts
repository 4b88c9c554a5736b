import { generateKeyPairSync, type KeyObject, sign } from 'node:crypto';
import { nodeJsImage } from '@edge-cluster/sandbox';
import { hostKubectl } from '../harness';
import {
  createCertificateAuthority,
  issueCertificate,
} from '../support/backendInternals';
import { deleteNamespace, newNamespaceName } from '../support/extraHosts';

const PORT = 8443;
const SERVER = `
const { cert, key, pages } = JSON.parse(process.env.SITE);
require('https').createServer({ cert, key }, ({ url }, response) => {
  response.writeHead(pages[url] ? 200 : 404, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(pages[url]));
}).listen(${PORT});
process.on('SIGTERM', () => process.exit());
`;

export function newSigningKey(): {
  privateKey: KeyObject;
  publicKey: KeyObject;
} {
  return generateKeyPairSync('rsa', { modulusLength: 2048 });
}

/** An OpenID provider's discovery document and keys, in a pod on the host. It has no sign-in: tests sign the tokens. */
export class Issuer {
  readonly namespace = newNamespaceName();
  readonly url = `https://issuer.${this.namespace}.svc:${PORT}`;
  private readonly keys = newSigningKey();

  /** Gives its CA, as PEM. */
  async start(): Promise<string> {
    const { namespace, url } = this;
    const ca = await createCertificateAuthority('issuer');
    const hosts = [new URL(url).hostname];
    const jwk = this.keys.publicKey.export({ format: 'jwk' });
    const site = {
      ...(await issueCertificate({ ca, commonName: 'issuer', hosts })),
      pages: {
        '/.well-known/openid-configuration': {
          issuer: url,
          jwks_uri: `${url}/keys`,
          id_token_signing_alg_values_supported: ['RS256'],
        },
        '/keys': { keys: [{ ...jwk, kid: 'one', alg: 'RS256', use: 'sig' }] },
      },
    };
    const labels = { app: 'issuer' };
    const metadata = { name: 'issuer', namespace, labels };
    const container = {
      name: 'issuer',
      image: nodeJsImage,
      command: ['node', '--eval', SERVER],
      env: [{ name: 'SITE', value: JSON.stringify(site) }],
      readinessProbe: { tcpSocket: { port: PORT }, periodSeconds: 1 },
    };
    const items = [
      { kind: 'Namespace', metadata: { name: namespace } },
      { kind: 'ServiceAccount', metadata },
      {
        kind: 'Service',
        metadata,
        spec: { selector: labels, ports: [{ port: PORT }] },
      },
      {
        kind: 'Pod',
        metadata,
        spec: { serviceAccountName: 'issuer', containers: [container] },
      },
    ].map(item => ({ apiVersion: 'v1', ...item }));
    await hostKubectl(['create', '--filename=-'], {
      input: { apiVersion: 'v1', kind: 'List', items },
    });
    await hostKubectl([
      ...['wait', 'pod/issuer', `--namespace=${namespace}`],
      ...['--for=condition=Ready', '--timeout=120s'],
    ]);
    return ca.cert;
  }

  stop(): Promise<void> {
    return deleteNamespace(this.namespace);
  }

  token(claims: object, key: KeyObject = this.keys.privateKey): string {
    const exp = Math.floor(Date.now() / 1000) + 3600;
    const text = [
      { alg: 'RS256', kid: 'one' },
      { iss: this.url, exp, ...claims },
    ]
      .map(part => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const signature = sign('sha256', Buffer.from(text), key);
    return `${text}.${signature.toString('base64url')}`;
  }
}
