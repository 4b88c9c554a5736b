import stored from './__fixtures__/rotated-keys-1.json';
import { createIdentityFiles, type KeyFiles, readIdentity } from './identity';
import {
  createRotatedKeys,
  lastRotation,
  withRotatedKeys,
} from './rotatedKeys';

const ID = '3f2a9c81d4e7';
const LATER = '2027-02-01T00:00:00Z';

describe('rotated keys', () => {
  let first: KeyFiles;
  beforeAll(async () => {
    first = await createIdentityFiles(ID);
  });

  it('replace all of an identity but what devices trust and what the data needs', async () => {
    const rotated = withRotatedKeys(first, await createRotatedKeys(ID, LATER));

    expect(
      Object.keys(rotated)
        .filter(file => rotated[file] === first[file])
        .sort(),
    ).toEqual([
      'datastore-ca.crt',
      'datastore-ca.key',
      'encryption-key',
      'format-version',
      'server-ca.crt',
      'server-ca.key',
    ]);
  });

  it('of format 1 are read whole', () => {
    expect(readIdentity(withRotatedKeys(first, stored))).toEqual({
      ...readIdentity(first),
      rotatedAt: '2027-01-31T03:00:00.000Z',
      clientCa: {
        cert: 'the rotated client-ca.crt',
        key: 'the rotated client-ca.key',
      },
      requestHeaderCa: {
        cert: 'the rotated request-header-ca.crt',
        key: 'the rotated request-header-ca.key',
      },
      serviceAccountKey: 'the rotated service-account.key',
      serverToken: 'the rotated server-token',
      agentToken: 'the rotated agent-token',
      workerSeed: 'the rotated worker-seed',
    });
  });

  it('never replace those of a later rotation', async () => {
    const later = withRotatedKeys(first, await createRotatedKeys(ID, LATER));

    expect(withRotatedKeys(later, stored)).toEqual(later);
    expect(lastRotation(undefined, stored['rotated-at'], LATER)).toBe(LATER);
  });

  it('count as lost if they lack a file', () => {
    expect(withRotatedKeys(first, { ...stored, 'agent-token': '' })).toEqual(
      first,
    );
  });

  it("are refused in a later release's format", () => {
    expect(() =>
      withRotatedKeys(first, { ...stored, 'format-version': '2' }),
    ).toThrow('upgrade the plugin');
  });
});
