import { Readable } from 'node:stream';
import { testPlan } from '../../../distributions/__testUtils__/testPlan';
import { testCluster } from '../../../__testUtils__/testCluster';
import type { KubeClient } from '../../../kube/KubeClient';
import { secretManifest } from '../../../kube/secrets';
import { newBackupId } from '../../../model/backupIds';
import { createIdentityFiles, type KeyFiles } from '../../../pki/identity';
import { createRotatedKeys } from '../../../pki/rotatedKeys';
import { collect } from '../../../__testUtils__/collect';
import { BackupStore, type OpenBackup } from '../store/BackupStore';
import { identityAfterRotation, identityInPlace } from './keysAfterRotation';

const ID = '3f2a9c81d4e7';
const ROTATED_AT = '2020-01-02T00:00:00.000Z';
const { spec } = testPlan();
const { signal } = new AbortController();

/** The real store, whose bucket is in memory. */
function newStore(): BackupStore {
  const bucket = new Map<string, Buffer>();
  const store = new BackupStore({
    s3: { bucket: 'backups', region: 'test' },
    keys: [{ id: 'first', secret: 's'.repeat(32) }],
  } as BackupStore['settings']);
  const { objects } = store as unknown as { objects: object };
  Object.assign(objects, {
    abortUploads: async () => {},
    write: async (key: string, text: string) =>
      bucket.set(key, Buffer.from(text)),
    upload: async (key: string, parts: AsyncIterable<Buffer>) =>
      bucket.set(key, Buffer.concat(await collect(parts))),
    read: async (key: string, range: { from: number; length: number }) =>
      bucket.get(key)?.subarray(range.from, range.from + range.length),
    list: async (prefix: string) =>
      [...bucket]
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, data]) => ({
          key,
          bytes: data.length,
          version: data.toString('hex'),
        })),
  });
  return store;
}

describe('the identity for a recovery from a backup that is older than a rotation', () => {
  let store: BackupStore;
  let first: KeyFiles;
  let earlier: OpenBackup;

  async function backUp(
    createdAt: string,
    identity: KeyFiles,
    keysRotatedAt?: string,
  ): Promise<OpenBackup> {
    const id = newBackupId(ID, new Date(createdAt));
    const { owner, distribution, version } = spec;
    await store.save(
      {
        id,
        createdAt,
        owner,
        distribution,
        version,
        cluster: 'store-042',
        clusterId: ID,
        reason: 'OnDemand',
      },
      { spec, identity, keysRotatedAt, revision: 1, lastingKeys: 0 },
      Readable.from([Buffer.from('snapshot')]),
      signal,
    );
    return (await store.open(id)) as OpenBackup;
  }

  const record = (
    keysRotatedAt?: string,
    owner: string = spec.owner,
  ): Promise<void> =>
    store.recordOwnership(ID, { owner, keysRotatedAt }, signal);

  beforeEach(async () => {
    store = newStore();
    first = await createIdentityFiles(ID);
    earlier = await backUp('2020-01-01T00:00:00.000Z', first);
  });

  it("is the backup's own until the store hears of the rotation, and then there is none", async () => {
    expect(await identityAfterRotation(store, earlier, signal)).toEqual(first);

    await record(ROTATED_AT);

    expect(await identityAfterRotation(store, earlier, signal)).toBeUndefined();
  });

  it('stays lost when a recovery that knows of no rotation records its owner', async () => {
    await record(ROTATED_AT);
    await record(undefined, 'group:default/platform');

    expect(await identityAfterRotation(store, earlier, signal)).toBeUndefined();
  });

  it('is none for a backup that was taken while the rotated keys were lost', async () => {
    const keyless = await backUp('2020-01-03T00:00:00.000Z', first, ROTATED_AT);

    expect(await identityAfterRotation(store, keyless, signal)).toBeUndefined();
  });

  it('is none if the cluster knows of a later rotation than the store', async () => {
    const rotated = { ...first, ...(await createRotatedKeys(ID, ROTATED_AT)) };
    await backUp('2020-01-03T00:00:00.000Z', rotated);

    expect(
      await identityAfterRotation(
        store,
        earlier,
        signal,
        '2020-01-04T00:00:00.000Z',
      ),
    ).toBeUndefined();
  });

  it("has the host's rotated keys in a restore in place, also without the identity Secret", async () => {
    const keys = await createRotatedKeys(ID, ROTATED_AT);
    const get = async (_: unknown, { name }: { name: string }) =>
      name === 'rotated-keys' ? secretManifest({ name }, keys).body : undefined;

    expect(
      await identityInPlace(store, earlier, signal, {
        client: { get } as unknown as KubeClient,
        cluster: testCluster({ status: { keysRotatedAt: ROTATED_AT } }),
      }),
    ).toEqual({ ...first, ...keys });
  });

  it('has the keys of a later backup, unless another rotation has followed', async () => {
    const rotated = { ...first, ...(await createRotatedKeys(ID, ROTATED_AT)) };
    await backUp('2020-01-03T00:00:00.000Z', rotated);
    expect(await identityAfterRotation(store, earlier, signal)).toEqual(
      rotated,
    );

    await record('2020-01-04T00:00:00.000Z');

    expect(await identityAfterRotation(store, earlier, signal)).toBeUndefined();
  });
});
