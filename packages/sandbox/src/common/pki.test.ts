import { X509Certificate } from 'node:crypto';
import { createAuthority, issue } from './pki.ts';

describe('issue', () => {
  it('signs a serving certificate for names and both address families', async () => {
    const authority = await createAuthority('test');
    const pair = await issue(authority, {
      commonName: 'api',
      hosts: ['api.example.com', '10.200.1.1', 'fd00::5'],
    });
    const cert = new X509Certificate(pair.cert);
    expect(cert.verify(new X509Certificate(authority.cert).publicKey)).toBe(
      true,
    );
    expect(cert.checkHost('api.example.com')).toBe('api.example.com');
    expect([cert.checkIP('10.200.1.1'), cert.checkIP('fd00::5')]).toEqual([
      '10.200.1.1',
      'fd00::5',
    ]);
  });

  it("puts a client's groups in its subject", async () => {
    const { cert } = await issue(await createAuthority('test'), {
      commonName: 'admin',
      groups: ['a', 'b'],
    });
    expect(new X509Certificate(cert).subject).toBe('O=a\nO=b\nCN=admin');
  });
});
