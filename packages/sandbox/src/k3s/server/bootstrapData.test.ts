import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readText, writeText } from '../../common/files.ts';
import { ensureAuthority } from '../../common/pki.ts';
import {
  checkLeftovers,
  decrypt,
  encrypt,
  generate,
  restore,
} from './bootstrapData.ts';

describe('bootstrap data', () => {
  let dir: string;
  beforeEach(() => {
    dir = mkdtempSync(join(tmpdir(), 'k3s-bootstrap-'));
  });
  afterEach(() => rmSync(dir, { recursive: true }));

  it('keeps a seeded CA, and later beats the file on disk', async () => {
    const seeded = await ensureAuthority(join(dir, 'tls/server-ca'), 'seeded');
    const data = await generate(dir, 'agent');
    writeText(join(dir, 'tls/server-ca.crt'), 'another');
    restore(dir, data);
    expect(readText(join(dir, 'tls/server-ca.crt'))).toBe(seeded.cert);
  });

  it('opens only under its own token', async () => {
    const data = await generate(dir, 'agent');
    expect(decrypt(encrypt(data, 'one'), 'one')).toEqual(data);
    expect(() => decrypt(encrypt(data, 'one'), 'two')).toThrow(
      'encrypted with different token',
    );
  });

  it('refuses a leftover that is different and newer, but not a freshly seeded file', async () => {
    const data = {
      ...(await generate(dir, 'agent')),
      savedAt: Date.now() - 60_000,
    };
    expect(() => checkLeftovers(dir, data)).not.toThrow();
    writeText(join(dir, 'tls/client-ca.crt'), 'another');
    expect(() => checkLeftovers(dir, data)).toThrow(
      'tls/client-ca.crt newer than datastore',
    );
    rmSync(join(dir, 'cred'), { recursive: true });
    expect(() => checkLeftovers(dir, data)).not.toThrow();
  });
});
