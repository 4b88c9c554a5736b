import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { createPrivateKey, generateKeyPairSync, KeyObject } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import { readText, writeText } from './files.ts';

/** A certificate and its key, as PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface Subject {
  commonName: string;
  groups?: string[];
  /** DNS names and addresses. With them the certificate is a server's, without them a client's. */
  hosts?: string[];
}

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const dayMs = 86_400_000;

function validity(days: number): { notBefore: Date; notAfter: Date } {
  return {
    notBefore: new Date(Date.now() - dayMs),
    notAfter: new Date(Date.now() + days * dayMs),
  };
}

function newKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
}

function toPem(cert: x509.X509Certificate, key: CryptoKey): KeyPair {
  return {
    cert: `${cert.toString('pem')}\n`,
    key: KeyObject.from(key)
      .export({ type: 'pkcs8', format: 'pem' })
      .toString(),
  };
}

export async function createAuthority(commonName: string): Promise<KeyPair> {
  const keys = await newKeys();
  const cert = await x509.X509CertificateGenerator.createSelfSigned({
    name: [{ CN: [commonName] }],
    keys,
    signingAlgorithm: algorithm,
    ...validity(3650),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return toPem(cert, keys.privateKey);
}

function purpose(hosts: string[] | undefined): x509.Extension[] {
  if (!hosts)
    return [
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
    ];
  return [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(
      [...new Set(hosts)].map(
        value =>
          ({
            type: isIP(value) ? 'ip' : 'dns',
            value,
          } as const),
      ),
    ),
  ];
}

export async function issue(
  authority: KeyPair,
  { commonName, groups = [], hosts }: Subject,
): Promise<KeyPair> {
  const keys = await newKeys();
  const signingKey = await crypto.subtle.importKey(
    'pkcs8',
    createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' }),
    algorithm,
    false,
    ['sign'],
  );
  const cert = await x509.X509CertificateGenerator.create({
    subject: [...groups.map(group => ({ O: [group] })), { CN: [commonName] }],
    issuer: new x509.X509Certificate(authority.cert).subjectName,
    publicKey: keys.publicKey,
    signingKey,
    signingAlgorithm: algorithm,
    ...validity(365),
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      ...purpose(hosts),
    ],
  });
  return toPem(cert, keys.privateKey);
}

/** Pairs are kept as `<base>.crt` and `<base>.key`. */
export function hasPair(base: string): boolean {
  return existsSync(`${base}.crt`) && existsSync(`${base}.key`);
}

export function readPair(base: string): KeyPair {
  return { cert: readText(`${base}.crt`), key: readText(`${base}.key`) };
}

export function writePair(base: string, pair: KeyPair): void {
  writeText(`${base}.key`, pair.key);
  writeText(`${base}.crt`, pair.cert);
}

export async function ensureAuthority(
  base: string,
  commonName: string,
): Promise<KeyPair> {
  if (!hasPair(base)) writePair(base, await createAuthority(commonName));
  return readPair(base);
}

export function ensureServiceAccountKey(path: string): void {
  if (existsSync(path)) return;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeText(
    path,
    privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
  );
}
