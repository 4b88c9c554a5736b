import { generateKeyPair, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { createCertificateAuthority, KeyPair, pairFiles } from './certificates';

/** A cluster's CAs, keys and tokens. Every credential derives from them. */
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
  /** When the rotation began that made the client keys. */
  rotatedAt?: string;
}

/** File names and their text. */
export type KeyFiles = Record<string, string>;

const FORMAT_VERSION = '1';

/** The file that says when a rotation made the keys. A cluster's first keys have none. */
export const ROTATED_AT_FILE = 'rotated-at';

async function createAuthorities(
  id: string,
  ...names: string[]
): Promise<KeyFiles> {
  const pairs = await Promise.all(
    names.map(async name =>
      pairFiles(name, await createCertificateAuthority(`${name}@${id}`)),
    ),
  );
  return Object.assign({}, ...pairs);
}

/** All that the API checks its callers against. A rotation replaces these files. */
export async function createClientKeys(id: string): Promise<KeyFiles> {
  const [{ privateKey }, authorities] = await Promise.all([
    promisify(generateKeyPair)('rsa', { modulusLength: 2048 }),
    createAuthorities(id, 'client-ca', 'request-header-ca'),
  ]);
  return {
    ...authorities,
    'service-account.key': privateKey
      .export({ type: 'pkcs1', format: 'pem' })
      .toString(),
    'server-token': randomBytes(32).toString('hex'),
    'agent-token': randomBytes(32).toString('hex'),
    'worker-seed': randomBytes(32).toString('hex'),
  };
}

/** The contents of a new identity Secret. */
export async function createIdentityFiles(id: string): Promise<KeyFiles> {
  const [clientKeys, authorities] = await Promise.all([
    createClientKeys(id),
    createAuthorities(id, 'server-ca', 'datastore-ca'),
  ]);
  return {
    'format-version': FORMAT_VERSION,
    'encryption-key': randomBytes(32).toString('base64'),
    ...clientKeys,
    ...authorities,
  };
}

/** A clone gets new keys, but needs its source's encryption key to read the restored Secrets. */
export function withEncryptionKeyOf(
  source: KeyFiles,
  files: KeyFiles,
): KeyFiles {
  return { ...files, 'encryption-key': readIdentity(source).encryptionKey };
}

export function readIdentity(files: KeyFiles): Identity {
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
    ...(files[ROTATED_AT_FILE] && { rotatedAt: files[ROTATED_AT_FILE] }),
  };
}
