import { generateKeyPair, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { createCertificateAuthority, KeyPair, pairFiles } from './certificates';

/** A cluster's CAs, keys and tokens. They are made once, and every credential derives from them. */
export interface Identity {
  serverCa: KeyPair;
  clientCa: KeyPair;
  requestHeaderCa: KeyPair;
  datastoreCa: KeyPair;
  serviceAccountKey: string;
  /** 32 bytes in base64, which encrypt the cluster's Secrets. */
  encryptionKey: string;
  serverToken: string;
  agentToken: string;
  /** Workers' join tokens and node password are derived from this seed. */
  workerSeed: string;
}

const FORMAT_VERSION = '1';

/** The contents of a new identity Secret. */
export async function createIdentityFiles(
  id: string,
): Promise<Record<string, string>> {
  const [{ privateKey }, ...authorities] = await Promise.all([
    promisify(generateKeyPair)('rsa', { modulusLength: 2048 }),
    ...['server-ca', 'client-ca', 'request-header-ca', 'datastore-ca'].map(
      async name =>
        pairFiles(name, await createCertificateAuthority(`${name}@${id}`)),
    ),
  ]);
  return Object.assign(
    {
      'format-version': FORMAT_VERSION,
      'service-account.key': privateKey
        .export({ type: 'pkcs1', format: 'pem' })
        .toString(),
      'encryption-key': randomBytes(32).toString('base64'),
      'server-token': randomBytes(32).toString('hex'),
      'agent-token': randomBytes(32).toString('hex'),
      'worker-seed': randomBytes(32).toString('hex'),
    },
    ...authorities,
  );
}

/** A clone gets new keys, but needs its source's encryption key to read the restored Secrets. */
export function withEncryptionKeyOf(
  source: Record<string, string>,
  files: Record<string, string>,
): Record<string, string> {
  return { ...files, 'encryption-key': readIdentity(source).encryptionKey };
}

export function readIdentity(files: Record<string, string>): Identity {
  const file = (name: string): string => {
    if (!files[name]) {
      throw new Error(`the identity Secret lacks ${name}`);
    }
    return files[name];
  };
  const pair = (name: string): KeyPair => ({
    cert: file(`${name}.crt`),
    key: file(`${name}.key`),
  });
  if (file('format-version') !== FORMAT_VERSION) {
    throw new Error(
      'the identity Secret is in the format of a later release; upgrade the plugin',
    );
  }
  return {
    serverCa: pair('server-ca'),
    clientCa: pair('client-ca'),
    requestHeaderCa: pair('request-header-ca'),
    datastoreCa: pair('datastore-ca'),
    serviceAccountKey: file('service-account.key'),
    encryptionKey: file('encryption-key'),
    serverToken: file('server-token'),
    agentToken: file('agent-token'),
    workerSeed: file('worker-seed'),
  };
}
