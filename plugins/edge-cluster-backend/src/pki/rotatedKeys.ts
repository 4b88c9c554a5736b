import { createClientKeys, type KeyFiles, ROTATED_AT_FILE } from './identity';

// The identity Secret is immutable, so a rotation puts its keys in a second Secret, whose files override the identity's.
// One write replaces them all. A backup holds the two merged, which is still an identity of format 1.

const FORMAT_VERSION = '1';

/** The files of format 1, besides `format-version`. */
const ROTATED_FILES = [
  ROTATED_AT_FILE,
  'client-ca.crt',
  'client-ca.key',
  'request-header-ca.crt',
  'request-header-ca.key',
  'service-account.key',
  'server-token',
  'agent-token',
  'worker-seed',
];

function pickRotated(files: KeyFiles): KeyFiles {
  return Object.fromEntries(ROTATED_FILES.map(name => [name, files[name]]));
}

/** The contents of the Secret with rotated keys, taken from an identity that has them. */
export function rotatedKeysOf(identity: KeyFiles): KeyFiles {
  return { 'format-version': FORMAT_VERSION, ...pickRotated(identity) };
}

export async function createRotatedKeys(
  id: string,
  rotatedAt: string,
): Promise<KeyFiles> {
  const keys = await createClientKeys(id);
  return rotatedKeysOf({ ...keys, [ROTATED_AT_FILE]: rotatedAt });
}

/** Whether a rotation at this time has replaced the identity's keys. */
export function isRotatedOut(identity: KeyFiles, rotatedAt?: string): boolean {
  const madeAt = Date.parse(identity[ROTATED_AT_FILE]) || 0;
  return madeAt < Date.parse(rotatedAt ?? '');
}

/** The latest of these times of rotations. */
export function lastRotation(
  ...times: Array<string | undefined>
): string | undefined {
  return times
    .flatMap(time => time ?? [])
    .sort((a, b) => Date.parse(b) - Date.parse(a))
    .at(0);
}

/** The identity with the keys of a later rotation. Keys that lack a file count as lost, since an old key must not fill the gap. */
export function withRotatedKeys(identity: KeyFiles, keys: KeyFiles): KeyFiles {
  if (Number(keys['format-version']) > Number(FORMAT_VERSION)) {
    throw new Error(
      'the rotated keys are in the format of a later release; upgrade the plugin',
    );
  }
  return ROTATED_FILES.every(name => keys[name]) &&
    isRotatedOut(identity, keys[ROTATED_AT_FILE])
    ? { ...identity, ...pickRotated(keys) }
    : identity;
}
