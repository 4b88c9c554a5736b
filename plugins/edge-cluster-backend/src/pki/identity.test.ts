import { createPrivateKey, X509Certificate } from 'node:crypto';
import { createIdentityFiles, readIdentity } from './identity';

describe('an identity', () => {
  let files: Record<string, string>;

  beforeAll(async () => {
    files = await createIdentityFiles('abc123');
  });

  it('has its keys and tokens in the forms that k3s and Kubernetes take', () => {
    const identity = readIdentity(files);
    expect(identity.serviceAccountKey).toMatch(/^-----BEGIN RSA PRIVATE KEY/);
    expect(
      createPrivateKey(identity.serviceAccountKey).asymmetricKeyDetails,
    ).toMatchObject({ modulusLength: 2048 });
    expect(Buffer.from(identity.encryptionKey, 'base64')).toHaveLength(32);
    expect(identity.serverToken).toMatch(/^[0-9a-f]{64}$/);
    expect(identity.agentToken).toMatch(/^[0-9a-f]{64}$/);
  });

  it.each([
    ['serverCa', 'server-ca'],
    ['clientCa', 'client-ca'],
    ['requestHeaderCa', 'request-header-ca'],
    ['datastoreCa', 'datastore-ca'],
  ] as const)('has a %s with its own key', (field, name) => {
    const { cert, key } = readIdentity(files)[field];
    const certificate = new X509Certificate(cert);
    expect(certificate.subject).toBe(`CN=${name}@abc123`);
    expect(certificate.checkPrivateKey(createPrivateKey(key))).toBe(true);
  });

  it('shares no secret between its parts, or with another identity', async () => {
    const secrets = [files, await createIdentityFiles('abc123')]
      .map(readIdentity)
      .flatMap(identity => Object.values(identity))
      .map(part => (typeof part === 'string' ? part : part.key));
    expect(new Set(secrets).size).toBe(secrets.length);
  });

  it('names any file that it lacks', () => {
    Object.keys(files).forEach(name => {
      expect(() => readIdentity({ ...files, [name]: '' })).toThrow(
        `lacks ${name}`,
      );
    });
  });

  it('is not read in a later format', () => {
    expect(() => readIdentity({ ...files, 'format-version': '2' })).toThrow(
      'upgrade the plugin',
    );
  });
});
