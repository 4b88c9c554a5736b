import { sha256 } from '../common/files.ts';

export interface Token {
  /** Absent from a bare password, which pins no CA. */
  caHash?: string;
  kind: 'bootstrap' | 'password';
  secret: string;
}

export function parseToken(text: string): Token {
  const pinned = /^K10([0-9a-f]{64})::(.+)$/.exec(text);
  if (!pinned && text.startsWith('K10'))
    throw new Error('the token is not of the form K10<hash>::<credentials>');
  const caHash = pinned?.[1];
  const credentials = pinned?.[2] ?? text;
  if (/^[a-z0-9]{6}\.[a-z0-9]{16}$/.test(credentials))
    return { caHash, kind: 'bootstrap', secret: credentials };
  if (!pinned) return { kind: 'password', secret: credentials };
  const password = /^[^:]+:(.+)$/.exec(credentials);
  if (!password)
    throw new Error(
      "the token's credentials are neither <id>.<secret> nor <user>:<password>",
    );
  return { caHash, kind: 'password', secret: password[1] };
}

export function authorization({ kind, secret }: Token): string {
  return kind === 'bootstrap'
    ? `Bearer ${secret}`
    : `Basic ${Buffer.from(`node:${secret}`).toString('base64')}`;
}

/** k3s hashes the exact bytes of a file with one certificate. */
export function checkCaHash({ caHash }: Token, caFile: string): void {
  if (caHash && caHash !== sha256(caFile)) {
    throw new Error(
      `token CA hash does not match the Cluster CA certificate hash: ${caHash} != ${sha256(
        caFile,
      )}`,
    );
  }
}
