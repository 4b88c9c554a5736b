import { testCluster } from '../../../__testUtils__/testCluster';
import { DATABASES, newDatabase } from '../../../__testUtils__/testDatabases';
import { ClusterRuntime } from '../../../engine/ClusterRuntime';
import type { ReconcileContext } from '../../../engine/ReconcileContext';
import { NodeStore } from '../../../hosts/database/NodeStore';
import { openDatabase } from '../../../hosts/database/openDatabase';
import { onePerId } from '../../../hosts/fleet';
import type { Host } from '../../../hosts/Host';
import { sleep } from '../../../util/timing';
import { KnownNodes, type OwnedRecord } from './KnownNodes';
import { followNodes } from './NodeFollower';

const createdAt = '2027-01-02T00:00:00Z';
const former = testCluster({
  status: { id: 'a', devices: { total: 1, ready: 0, offline: 1 } },
});
const recovery = (apiFirstUpAt?: string) =>
  testCluster({
    spec: { fromBackup: { id: 'backup', keepIdentity: true } },
    status: { id: 'a', createdAt, apiFirstUpAt },
  });
const [recovering, recovered] = [recovery(), recovery(createdAt)];
const host = {
  clusters: { list: () => [former, recovered] },
} as unknown as Host;

it.each([
  [[former, recovering], former],
  [[recovering, former], former],
  [[former, recovered], recovered],
  [[recovered, former], recovered],
])('takes a recovery for the cluster once it is up (%#)', (objects, object) => {
  expect(onePerId(objects.map(each => ({ host, object: each })))).toEqual([
    { host, object },
  ]);
});

it('writes no record for an object that has a successor, and drops its count of devices', async () => {
  const knex = await openDatabase({
    getClient: () => newDatabase(DATABASES[0]),
  });
  const hosts = new Map([['north', host]]);
  const knownNodes = new KnownNodes(new NodeStore(knex), hosts);
  const stored: OwnedRecord = {
    uid: former.metadata.uid,
    record: {
      formatVersion: 1,
      nodes: [],
      truncated: false,
      observedAt: 1,
      contactSince: 1,
    },
  };
  await knownNodes.save('a', stored);
  const runtime = new ClusterRuntime(() => {});
  const writer = { cluster: former, checkpoint: jest.fn() };
  const context = { writer, runtime, host, hosts };

  await followNodes(context as unknown as ReconcileContext, knownNodes);
  await sleep(200);
  runtime.close();

  expect(await knownNodes.load('a')).toEqual(stored);
  expect(writer.checkpoint.mock.calls).toStrictEqual([
    [{ devices: undefined }],
  ]);
});
