import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import ipaddr from 'ipaddr.js';
import {
  createHash,
  createPrivateKey,
  KeyObject,
  randomBytes,
  type webcrypto,
  X509Certificate,
} from 'node:crypto';
import { isIP } from 'node:net';
import { sameJson } from '../util/json';
import { memoized } from '../util/memoized';

/** A certificate and its private key, as PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface LeafRequest {
  ca: KeyPair;
  commonName: string;
  organization?: string;
  /** The DNS names and IP addresses that the certificate serves. Without any, it is a client certificate. */
  hosts?: string[];
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
const CA_LIFE_MS = 3650 * DAY_MS;
const LEAF_LIFE_MS = 365 * DAY_MS;
export const RENEW_BEFORE_MS = 90 * DAY_MS;
// Devices' clocks run behind.
const BACKDATE_MS = DAY_MS;

// Enough for some 2,000 clusters.
const REMEMBERED_CERTIFICATES = 16_000;

function newKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

function validity(lifeMs: number): {
  serialNumber: string;
  notBefore: Date;
  notAfter: Date;
} {
  return {
    // The leading byte keeps the serial number positive.
    serialNumber: `40${randomBytes(15).toString('hex')}`,
    notBefore: new Date(Date.now() - BACKDATE_MS),
    notAfter: new Date(Date.now() + lifeMs),
  };
}

function toPem(certificate: x509.X509Certificate): string {
  return `${certificate.toString('pem').trim()}\n`;
}

function toPair(cert: x509.X509Certificate, keys: CryptoKeyPair): KeyPair {
  const key = KeyObject.from(keys.privateKey as webcrypto.CryptoKey);
  const pem = key.export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert: toPem(cert), key: pem };
}

function alternativeNames(hosts: string[]): x509.JsonGeneralName[] {
  return hosts.map(host =>
    isIP(host)
      ? { type: 'ip', value: ipaddr.parse(host).toNormalizedString() }
      : { type: 'dns', value: host },
  );
}

export async function createCertificateAuthority(
  commonName: string,
): Promise<KeyPair> {
  const keys = await newKeys();
  const { keyCertSign, cRLSign, digitalSignature } = x509.KeyUsageFlags;
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    ...validity(CA_LIFE_MS),
    name: [{ CN: [commonName] }],
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(
        keyCertSign | cRLSign | digitalSignature,
        true,
      ),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return toPair(certificate, keys);
}

async function sign(
  { ca, commonName, hosts = [] }: LeafRequest,
  organizations: string[],
  publicKey: CryptoKey | x509.PublicKey,
  lifeMs: number,
  isAlsoClient: boolean = true,
): Promise<x509.X509Certificate> {
  const issuer = new x509.X509Certificate(ca.cert);
  const issuerKey = new Uint8Array(
    createPrivateKey(ca.key).export({ type: 'pkcs8', format: 'der' }),
  );
  // etcd presents its serving certificate as a client too: to its peers, and from its JSON gateway.
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  return x509.X509CertificateGenerator.create({
    ...validity(lifeMs),
    subject: [
      ...organizations.map(organization => ({ O: [organization] })),
      { CN: [commonName] },
    ] as x509.JsonName,
    issuer: issuer.subjectName,
    publicKey,
    signingKey: await crypto.subtle.importKey(
      'pkcs8',
      issuerKey,
      ALGORITHM,
      false,
      ['sign'],
    ),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([
        ...(hosts.length > 0 ? [serverAuth] : []),
        ...(isAlsoClient ? [clientAuth] : []),
      ]),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
      ...(hosts.length > 0
        ? [new x509.SubjectAlternativeNameExtension(alternativeNames(hosts))]
        : []),
    ],
  });
}

export async function issueCertificate(
  request: LeafRequest,
  lifeMs: number = LEAF_LIFE_MS,
): Promise<KeyPair> {
  const keys = await newKeys();
  const organizations = request.organization ? [request.organization] : [];
  const cert = await sign(request, organizations, keys.publicKey, lifeMs);
  return toPair(cert, keys);
}

/** A PKCS #10 request, whose key stays with whoever made it. */
export interface SigningRequest {
  commonName: string;
  /** The SHA-256 of the public key in DER, as `sha256:<hex>`. */
  fingerprint: string;
  /** Issues a PEM client certificate for exactly this user and these groups. */
  sign(ca: KeyPair, groups: string[], user: string): Promise<string>;
}

/** Undefined unless the text is a signing request with exactly one common name. */
export function readSigningRequest(pem: string): SigningRequest | undefined {
  try {
    const { subjectName, publicKey } = new x509.Pkcs10CertificateRequest(pem);
    const [commonName, ...others] = subjectName.getField('CN');
    const signWith: SigningRequest['sign'] = (ca, groups, user) =>
      sign({ ca, commonName: user }, groups, publicKey, LEAF_LIFE_MS).then(
        toPem,
      );
    const hash = createHash('sha256').update(new Uint8Array(publicKey.rawData));
    return commonName && others.length === 0
      ? {
          commonName,
          fingerprint: `sha256:${hash.digest('hex')}`,
          sign: signWith,
        }
      : undefined;
  } catch {
    return undefined;
  }
}

export interface ServingRequest {
  commonName: string;
  dnsNames: string[];
  /** Issues a PEM certificate for the request's names and IP addresses, which is of no use to a client. */
  sign(ca: KeyPair): Promise<string>;
}

/** Undefined unless the text is a signing request with alternative names. */
export function readServingRequest(pem: string): ServingRequest | undefined {
  try {
    const { subjectName, publicKey, extensions } =
      new x509.Pkcs10CertificateRequest(pem);
    const [commonName] = subjectName.getField('CN');
    const names = extensions.flatMap(extension =>
      extension instanceof x509.SubjectAlternativeNameExtension
        ? extension.names.items
        : [],
    );
    const valuesOf = (wanted: string): string[] =>
      names.flatMap(({ type, value }) => (type === wanted ? value : []));
    const dnsNames = valuesOf('dns');
    // A kubelet asks again at once, and without end, while its certificate lacks one of its addresses.
    const hosts = [...dnsNames, ...valuesOf('ip').filter(isIP)];
    const signWith = (ca: KeyPair): Promise<string> =>
      sign(
        { ca, commonName, hosts },
        ['system:nodes'],
        publicKey,
        LEAF_LIFE_MS,
        false,
      ).then(toPem);
    return hosts.length > 0
      ? { commonName, dnsNames, sign: signWith }
      : undefined;
  } catch {
    return undefined;
  }
}

function namesIn({ subjectAltName }: X509Certificate): string[] {
  const entries = subjectAltName?.split(', ') ?? [];
  return entries.map(entry => entry.replace(/^(DNS|IP Address):/, ''));
}

function matches(pair: KeyPair, request: LeafRequest): boolean {
  const { ca, commonName, organization, hosts = [] } = request;
  try {
    const certificate = new X509Certificate(pair.cert);
    return (
      certificate.verify(new X509Certificate(ca.cert).publicKey) &&
      certificate.checkPrivateKey(createPrivateKey(pair.key)) &&
      certificate.subject ===
        `${organization ? `O=${organization}\n` : ''}CN=${commonName}` &&
      sameJson(alternativeNames(namesIn(certificate)), alternativeNames(hosts))
    );
  } catch {
    return false;
  }
}

// Every reconcile asks again, and parsing and verifying would be the largest part of its work.
const matched = memoized(matches, REMEMBERED_CERTIFICATES);

export const expiryOf: (cert: string) => number = memoized(
  (cert: string) => Date.parse(new X509Certificate(cert).validTo),
  REMEMBERED_CERTIFICATES,
);

/** Whether `pair` is what `request` would give, and is not due for renewal. */
export function satisfies(
  pair: Partial<KeyPair>,
  request: LeafRequest,
  now: number = Date.now(),
): pair is KeyPair {
  const { cert = '', key = '' } = pair;
  return (
    matched({ cert, key }, request) && expiryOf(cert) - now > RENEW_BEFORE_MS
  );
}

/**
 * The files `<name>.crt` and `<name>.key` for each request. The pairs in `existing` are kept while
 * all are valid. Otherwise all are replaced, so that they expire together and cost one restart.
 */
export async function certificateFiles(
  requests: Record<string, LeafRequest>,
  existing: Record<string, string>,
): Promise<Record<string, string>> {
  const now = Date.now();
  const known = (name: string): KeyPair => ({
    cert: existing[`${name}.crt`],
    key: existing[`${name}.key`],
  });
  const entries = Object.entries(requests);
  const areAllValid = entries.every(([name, request]) =>
    satisfies(known(name), request, now),
  );
  const pairs = await Promise.all(
    entries.map(async ([name, request]) =>
      pairFiles(
        name,
        areAllValid ? known(name) : await issueCertificate(request),
      ),
    ),
  );
  return Object.assign({}, ...pairs);
}

export function pairFiles(
  name: string,
  { cert, key }: KeyPair,
): Record<string, string> {
  return { [`${name}.crt`]: cert, [`${name}.key`]: key };
}
