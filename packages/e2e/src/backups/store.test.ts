import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { repoRoot } from '@edge-cluster/dev';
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
      'plugins/edge-cluster-backend/src/backups/__fixtures__/format-1',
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
  await store.remove(ID);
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
