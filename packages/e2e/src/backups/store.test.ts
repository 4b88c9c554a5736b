import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { mockServices } from '@backstage/backend-test-utils';
import { repoRoot } from '@edge-cluster/dev';
// eslint-disable-next-line @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin.
import { lapseBackups } from '../../../../plugins/edge-cluster-backend/src/features/backups/runs/lapseBackups';
import { env } from '../harness';
import {
  BackupStore,
  manifestKey,
  ObjectStore,
  snapshotKey,
} from '../support/backendInternals';
import { StoreRelay } from './StoreRelay';

// The backup among the backend's fixtures.
const ID = '3f2a9c81d4e7-20270131030000-a1b2c3';
const KEY = { id: 'first', secret: 'a backup key that is only for tests' };
const fixture = (name: string) =>
  readFileSync(
    join(
      repoRoot(),
      'plugins/edge-cluster-backend/src/features/backups/store/__fixtures__/format-1',
      name,
    ),
  );

const errorXml = (code: string) => `<Error><Code>${code}</Code></Error>`;
const signal = AbortSignal.timeout(120_000);
let relay: StoreRelay;
let objects: ObjectStore;
let store: BackupStore;

beforeEach(async () => {
  relay = await StoreRelay.start();
  const s3 = {
    ...env.store,
    endpoint: relay.endpoint,
    region: 'us-east-1',
    prefix: `faults-${randomBytes(4).toString('hex')}/`,
  };
  objects = new ObjectStore(s3);
  store = new BackupStore({
    s3,
    keys: [KEY],
    maxOnDemand: 1,
    safetyRetention: '1s',
    safetyRetentionMs: 1_000,
    transferImage: 'none',
  });
  const manifest = String(fixture('manifest.json'));
  await objects.write(manifestKey(ID), manifest, signal);
  await objects.upload(
    snapshotKey(ID, JSON.parse(manifest).salt),
    Readable.from([fixture('snapshot.bin')]),
    signal,
  );
});

afterEach(async () => {
  relay.fault = undefined;
  for (const { key } of await objects.list('')) {
    await objects.remove(key);
  }
  [store, objects, relay].forEach(each => each.close());
});

it('reads a snapshot whose download breaks off once', async () => {
  const backup = await store.open(ID);
  relay.fault = (_incoming, response) => {
    relay.fault = undefined;
    response
      .writeHead(206, { 'Content-Length': 116 })
      .write('a start', () => setTimeout(() => response.destroy(), 200));
    return true;
  };
  expect(await buffer(backup!.snapshot(signal))).toEqual(
    Buffer.alloc(100, 'a snapshot.'),
  );
});

it("follows Amazon's redirect to the bucket's region", async () => {
  relay.fault = ({ headers }, response) =>
    !headers.authorization?.includes('/eu-west-1/') &&
    Boolean(
      response
        .writeHead(301, { 'x-amz-bucket-region': 'eu-west-1' })
        .end(errorXml('PermanentRedirect')),
    );
  expect(await store.list()).toMatchObject([{ summary: { id: ID } }]);
});

it('removes the rest of a backup where deleting a missing file is an error', async () => {
  await objects.remove(manifestKey(ID));
  relay.fault = ({ method, url }, response) =>
    method === 'DELETE' &&
    String(url).includes('.json') &&
    Boolean(response.writeHead(404).end(errorXml('NoSuchKey')));
  await store.remove(ID);
  expect(await objects.list('')).toEqual([]);
});

const CLUSTER_ID = ID.split('-')[0];
const LATER_ID = `${CLUSTER_ID}-20270201030000-d4e5f6`;
const TILL = { name: 'till-1', id: 'a1', retiredAt: '2027-02-02T00:00:00Z' };

/** Stores the fixture's data again, under a later id. */
async function saveAgain(summary: object = {}, contents: object = {}) {
  const earlier = (await store.open(ID))!;
  const createdAt = '2027-02-01T03:00:00.000Z';
  return store.save(
    { ...earlier.summary, id: LATER_ID, createdAt, ...summary },
    { ...earlier.contents, ...contents },
    Readable.from([Buffer.from('a snapshot')]),
    signal,
  );
}

const laterKeys = () => objects.list(`${CLUSTER_ID}/${LATER_ID}`);

describe('a backup that fails', () => {
  it.each([
    ['is malformed', { spec: { owner: 7 } }],
    ['could not be read again', { identity: { a: 'a'.repeat(1024 * 1024) } }],
  ])('uploads nothing if its manifest %s', async (_, contents) => {
    const methods = new Set<string | undefined>();
    relay.fault = ({ method }) => !methods.add(method);
    await expect(saveAgain({}, contents)).rejects.toThrow();
    expect([...methods]).toEqual(['GET']);
  });

  it('leaves no snapshot if the store refuses its manifest', async () => {
    relay.fault = ({ method, url }, response) =>
      method === 'PUT' &&
      String(url).includes('.json') &&
      Boolean(response.writeHead(403).end(errorXml('AccessDenied')));
    await expect(saveAgain()).rejects.toThrow('store cannot be used');
    expect(await laterKeys()).toEqual([]);
  });
});

it('knows of a device that was retired after the newest backup, whoever owns the cluster next', async () => {
  // Only a record from after a backup counts for it.
  await saveAgain({ createdAt: new Date(Date.now() - 1_000).toISOString() });
  await store.remove(ID);
  const holder = { owner: 'group:default/retail' };

  await store.recordOwnership(
    CLUSTER_ID,
    { ...holder, retiredNodes: [TILL] },
    signal,
  );
  await store.recordOwnership(
    CLUSTER_ID,
    { owner: 'group:default/ops' },
    signal,
  );

  expect(await store.retiredNodes(CLUSTER_ID, signal)).toEqual([TILL]);
});

it("lapses a deleted cluster's last backup, but not while a host cannot be listed", async () => {
  await saveAgain({ reason: 'Delete' });
  await sleep(1_000);
  const clusters = {
    error: new Error('down') as Error | undefined,
    list: () => [],
  };
  const parts = {
    store,
    hosts: new Map([['default', { clusters }]]),
    auditor: mockServices.auditor.mock({
      createEvent: async () => ({ success: jest.fn(), fail: jest.fn() }),
    }),
    logger: mockServices.logger.mock(),
  } as unknown as Parameters<typeof lapseBackups>[0];

  await lapseBackups(parts, signal);
  expect(await laterKeys()).toHaveLength(2);

  clusters.error = undefined;
  await lapseBackups(parts, signal);
  expect(await laterKeys()).toEqual([]);
  // The fixture is of a schedule that its owner set.
  expect(await store.list()).toMatchObject([{ summary: { id: ID } }]);
});
