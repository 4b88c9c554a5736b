import {
  createCipheriv,
  createDecipheriv,
  hkdfSync,
  randomBytes,
} from 'node:crypto';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeText } from '../../common/files.ts';
import { ensureAuthority, ensureServiceAccountKey } from '../../common/pki.ts';

/** The files that all servers share, by path under `DATA/server`. */
export interface BootstrapData {
  savedAt: number;
  files: Record<string, string>;
}

const authorities = ['server-ca', 'client-ca', 'request-header-ca'];
const agentPasswordFile = 'cred/passwd';
const paths = [
  ...authorities.flatMap(name => [`tls/${name}.crt`, `tls/${name}.key`]),
  'tls/service.key',
  agentPasswordFile,
];

/** k3s would start once with such a file, and fail at every later start. */
export function checkOverwritable(serverDir: string): void {
  for (const path of paths
    .map(name => join(serverDir, name))
    .filter(existsSync)) {
    try {
      accessSync(path, constants.R_OK | constants.W_OK);
    } catch (cause) {
      throw new Error(`k3s must be able to overwrite ${path}`, { cause });
    }
  }
}

/** Keeps the files that were seeded, and makes the rest. */
export async function generate(
  serverDir: string,
  agentPassword: string,
): Promise<BootstrapData> {
  for (const name of authorities)
    await ensureAuthority(join(serverDir, 'tls', name), `k3s-${name}`);
  ensureServiceAccountKey(join(serverDir, 'tls/service.key'));
  writeText(join(serverDir, agentPasswordFile), agentPassword);
  return {
    savedAt: Date.now(),
    files: Object.fromEntries(
      paths.map(path => [path, readText(join(serverDir, path))]),
    ),
  };
}

/** Files left by an earlier start must not be both different and newer. Seeded ones are not compared. */
export function checkLeftovers(
  serverDir: string,
  { files, savedAt }: BootstrapData,
): void {
  if (!existsSync(join(serverDir, agentPasswordFile))) return;
  const newer = paths.filter(name => {
    const path = join(serverDir, name);
    return (
      existsSync(path) &&
      readText(path) !== files[name] &&
      statSync(path).mtimeMs >= savedAt + 3000
    );
  });
  if (newer.length > 0)
    throw new Error(
      `${newer.join(
        ', ',
      )} newer than datastore and could cause a cluster outage`,
    );
}

export function restore(serverDir: string, { files }: BootstrapData): void {
  for (const path of paths) writeText(join(serverDir, path), files[path]);
}

function keyFrom(password: string): Buffer {
  return Buffer.from(hkdfSync('sha256', password, '', 'bootstrap', 32));
}

export function encrypt(data: BootstrapData, password: string): Buffer {
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', keyFrom(password), nonce);
  const sealed = Buffer.concat([
    cipher.update(JSON.stringify(data)),
    cipher.final(),
  ]);
  return Buffer.concat([nonce, cipher.getAuthTag(), sealed]);
}

export function decrypt(value: Buffer, password: string): BootstrapData {
  try {
    const decipher = createDecipheriv(
      'aes-256-gcm',
      keyFrom(password),
      value.subarray(0, 12),
    );
    decipher.setAuthTag(value.subarray(12, 28));
    return JSON.parse(
      Buffer.concat([
        decipher.update(value.subarray(28)),
        decipher.final(),
      ]).toString(),
    ) as BootstrapData;
  } catch (cause) {
    throw new Error(
      'bootstrap data already found and encrypted with different token',
      { cause },
    );
  }
}
