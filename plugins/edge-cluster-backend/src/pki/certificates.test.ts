import fc from 'fast-check';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect, createServer } from 'node:tls';
import {
  certificateFiles,
  createCertificateAuthority,
  issueCertificate,
  KeyPair,
  LeafRequest,
  satisfies,
} from './certificates';

jest.setTimeout(30_000);

const DAY_MS = 86_400_000;
const HOSTS = ['api.example.com', '127.0.0.1', '2001:db8::1'];

let ca: KeyPair;
let otherCa: KeyPair;
let request: LeafRequest;
let serving: KeyPair;

beforeAll(async () => {
  ca = await createCertificateAuthority('ca');
  otherCa = await createCertificateAuthority('ca');
  request = { ca, commonName: 'api', hosts: HOSTS };
  serving = await issueCertificate(request);
});

/** Runs mutual TLS on loopback, and gives who the server takes the client for. */
async function handshake(
  serverPair: KeyPair,
  clientPair: KeyPair,
  servername?: string,
) {
  const server = createServer(
    {
      ...serverPair,
      ca: ca.cert,
      requestCert: true,
      rejectUnauthorized: false,
    },
    socket => {
      const { O, CN } = socket.getPeerCertificate().subject;
      socket.end(socket.authorized ? `${CN} of ${O}` : 'a stranger');
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  try {
    return await text(
      connect({
        host: '127.0.0.1',
        port,
        servername,
        ca: ca.cert,
        ...clientPair,
      }),
    );
  } finally {
    server.close();
  }
}

describe('a certificate authority', () => {
  it('is one self-signed P-256 certificate, backdated, for ten years', () => {
    const certificate = new X509Certificate(ca.cert);
    const key = createPrivateKey(ca.key);
    expect(ca.cert).toMatch(
      /^-----BEGIN [^-]+-----[^-]+-----END [^-]+-----\n$/,
    );
    expect(certificate.ca).toBe(true);
    expect(certificate.verify(certificate.publicKey)).toBe(true);
    expect(certificate.checkPrivateKey(key)).toBe(true);
    expect(key.asymmetricKeyDetails?.namedCurve).toBe('prime256v1');
    expect(Date.parse(certificate.validFrom)).toBeLessThan(
      Date.now() - DAY_MS / 2,
    );
    expect(Date.parse(certificate.validTo)).toBeGreaterThan(
      Date.now() + 3_600 * DAY_MS,
    );
  });
});

describe('an issued certificate', () => {
  const admin = (issuer: KeyPair) =>
    issueCertificate({
      ca: issuer,
      commonName: 'admin',
      organization: 'system:masters',
    });

  it.each([undefined, 'api.example.com'])(
    'carries mutual TLS with the server name %s',
    async servername => {
      await expect(
        handshake(serving, await admin(ca), servername),
      ).resolves.toBe('admin of system:masters');
    },
  );

  it('serves no other name', async () => {
    await expect(
      handshake(serving, await admin(ca), 'other.example.com'),
    ).rejects.toMatchObject({ code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
  });

  it('is worth nothing under another authority of the same name', async () => {
    await expect(handshake(serving, await admin(otherCa))).resolves.toBe(
      'a stranger',
    );
  });

  it('works as a client if it serves, but not the other way round', async () => {
    await expect(handshake(serving, serving)).resolves.toMatch(/^api /);
    await expect(handshake(await admin(ca), serving)).rejects.toMatchObject({
      code: 'INVALID_PURPOSE',
    });
  });

  it('cannot sign others', () => {
    expect(new X509Certificate(serving.cert).ca).toBe(false);
  });

  it('covers an IP address however it is written, and is then reused', async () => {
    await fc.assert(
      fc.asyncProperty(fc.oneof(fc.ipV4(), fc.ipV6()), async host => {
        const wanted = { ...request, hosts: [host] };
        const pair = await issueCertificate(wanted);
        expect(new X509Certificate(pair.cert).checkIP(host)).toBe(host);
        expect(satisfies(pair, wanted)).toBe(true);
      }),
      {
        seed: 1,
        numRuns: 40,
        examples: [['::1'], ['2001:DB8::'], ['::ffff:192.0.2.1']],
      },
    );
  });
});

describe('satisfies', () => {
  it.each<[string, () => Partial<LeafRequest>]>([
    ['authority', () => ({ ca: otherCa })],
    ['common name', () => ({ commonName: 'other' })],
    ['organization', () => ({ organization: 'system:masters' })],
    ['further name', () => ({ hosts: [...HOSTS, '192.0.2.1'] })],
    ['shorter list of names', () => ({ hosts: HOSTS.slice(1) })],
  ])('notices a new %s', (_what, change) => {
    expect(satisfies(serving, { ...request, ...change() })).toBe(false);
  });

  it.each<[string, () => Partial<KeyPair>]>([
    ['no key', () => ({ key: undefined })],
    ["another's key", () => ({ key: ca.key })],
    ['no certificate', () => ({ cert: undefined })],
    ['a cut certificate', () => ({ cert: serving.cert.slice(0, 200) })],
  ])('refuses a pair with %s', (_what, change) => {
    expect(satisfies({ ...serving, ...change() }, request)).toBe(false);
  });

  it('asks for renewal 90 days before the end of a year', () => {
    expect(satisfies(serving, request, Date.now() + 274 * DAY_MS)).toBe(true);
    expect(satisfies(serving, request, Date.now() + 276 * DAY_MS)).toBe(false);
  });
});

describe('certificateFiles', () => {
  it('keeps all while all serve, reissues all together, and drops what is unasked', async () => {
    const client = { ca, commonName: 'system:node:a', organization: 'nodes' };
    const first = await certificateFiles({ client, serving: request }, {});
    await expect(
      certificateFiles({ client, serving: request }, { ...first, old: 'x' }),
    ).resolves.toEqual(first);

    const moved = { ...request, hosts: ['192.0.2.9'] };
    const second = await certificateFiles({ client, serving: moved }, first);
    expect(
      Object.keys(second).filter(name => second[name] !== first[name]),
    ).toEqual(['client.crt', 'client.key', 'serving.crt', 'serving.key']);
    expect(new X509Certificate(second['serving.crt']).subjectAltName).toBe(
      'IP Address:192.0.2.9',
    );
  });
});
