import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import {
  eventually,
  kubectlWith,
  writeTempFile,
  type Kubectl,
} from '../../harness';
import { asUser } from '../../support/credentials';

interface Status {
  certificate?: string;
  conditions?: Array<{ type: string; message: string }>;
}

/** Asks for a node's certificate as a kubelet does, as whoever `asker` is. Gives the kubeconfig with it, or throws the denial. */
export async function requestNodeKey(
  asker: string,
  node: string,
): Promise<string> {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  const subject = `/O=system:nodes/CN=system:node:${node}`;
  const request = execFileSync('openssl', [
    'req',
    '-new',
    '-key',
    writeTempFile('node.key', key),
    '-subj',
    subject,
  ]);
  const kubectl: Kubectl = kubectlWith(asker);
  const name = `node-${randomBytes(4).toString('hex')}`;
  await kubectl(['create', '--validate=false', '--filename=-'], {
    input: {
      apiVersion: 'certificates.k8s.io/v1',
      kind: 'CertificateSigningRequest',
      metadata: { name },
      spec: {
        request: request.toString('base64'),
        signerName: 'kubernetes.io/kube-apiserver-client-kubelet',
        usages: ['digital signature', 'client auth'],
      },
    },
  });
  const { certificate, conditions } = await eventually(
    async () => {
      const { status } = await kubectl.json<{ status: Status }>([
        'get',
        `csr/${name}`,
      ]);
      const verdict = status.conditions?.[0].type;
      expect(
        verdict === 'Denied' || Boolean(verdict && status.certificate),
      ).toBe(true);
      return status;
    },
    { timeoutMs: 90_000 },
  );
  if (!certificate) {
    throw new Error(conditions?.[0].message);
  }
  return asUser(asker, {
    'client-certificate-data': certificate,
    'client-key-data': btoa(key),
  });
}
