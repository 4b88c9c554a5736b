import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { type Kubectl, tempPath } from '../../harness';

export interface ServingRequest {
  key: string;
  /** The type of the request's condition, and its certificate as PEM. Each is empty until there is one. */
  read(): Promise<{ verdict: string; cert: string }>;
}

/** Asks for a serving certificate as the kubelet of `node` does. `names` are in the form of openssl's subjectAltName. */
export async function requestServingCertificate(
  admin: Kubectl,
  node: string,
  names: string,
  { asker = [`--as=system:node:${node}`, '--as-group=system:nodes'] } = {},
): Promise<ServingRequest> {
  const keyPath = tempPath('serving.key');
  const request = execFileSync(
    'openssl',
    [
      ...['req', '-new', '-nodes', '-keyout', keyPath],
      ...['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'],
      ...['-subj', `/O=system:nodes/CN=system:node:${node}`],
      ...['-addext', `subjectAltName=${names}`],
    ],
    { stdio: 'pipe' },
  );
  const name = `serving-${randomBytes(4).toString('hex')}`;
  await admin(['create', '--validate=false', '--filename=-', ...asker], {
    input: {
      apiVersion: 'certificates.k8s.io/v1',
      kind: 'CertificateSigningRequest',
      metadata: { name },
      spec: {
        request: request.toString('base64'),
        signerName: 'kubernetes.io/kubelet-serving',
        usages: ['digital signature', 'server auth'],
      },
    },
  });
  return {
    key: readFileSync(keyPath, 'utf8'),
    async read() {
      const { status } = await admin.json<{
        status: { certificate?: string; conditions?: Array<{ type: string }> };
      }>(['get', `csr/${name}`]);
      return {
        verdict: status.conditions?.[0].type ?? '',
        cert: atob(status.certificate ?? ''),
      };
    },
  };
}
