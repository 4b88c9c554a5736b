import { testCluster } from '../../../__testUtils__/testCluster';
import { DATABASES, newDatabase } from '../../../__testUtils__/testDatabases';
import { NodeStore } from '../../../hosts/database/NodeStore';
import { openDatabase } from '../../../hosts/database/openDatabase';
import type { Host } from '../../../hosts/Host';
import { KnownNodes } from './KnownNodes';
import type { NodeRecord } from './nodeRecord';

const AWAY: NodeRecord = {
  formatVersion: 1,
  nodes: [],
  truncated: false,
  observedAt: 1,
};
const IN_REACH = { ...AWAY, contactSince: 1 };

describe.each(DATABASES)('KnownNodes on %s', database => {
  let clusters: { error?: Error; list(): object[] };
  let host: Host;
  let leader: KnownNodes;
  let other: KnownNodes;
  beforeEach(async () => {
    clusters = { list: () => [testCluster({ status: { id: 'a' } })] };
    host = { clusters } as unknown as Host;
    const knex = await openDatabase({ getClient: () => newDatabase(database) });
    const backend = () =>
      new KnownNodes(new NodeStore(knex), new Map([['north', host]]));
    [leader, other] = [backend(), backend()];
    await leader.save('a', { uid: 'old', record: IN_REACH });
  });
  const recordOf = async (id: string) => (await other.all()).get(id)?.record;

  it('shows each change to another backend, which reads a record only once', async () => {
    expect(await recordOf('a')).toBe(await recordOf('a'));
    await leader.save('a', { uid: 'old', record: AWAY });
    expect(await recordOf('a')).toEqual(AWAY);
  });

  it("does not let a cluster's former object mark its successor's record", async () => {
    await leader.save('a', { uid: 'new', record: IN_REACH });
    await leader.save('a', { uid: 'old', record: AWAY });
    expect(await other.load('a')).toEqual({ uid: 'new', record: IN_REACH });
  });

  it('drops the records of deleted clusters, but not while a host is lost', async () => {
    await leader.save('gone', { uid: 'gone', record: IN_REACH });
    clusters.error = new Error('refused');
    await leader.forgetDeleted(host);
    expect(await recordOf('gone')).toEqual(IN_REACH);

    clusters.error = undefined;
    await leader.forgetDeleted(host);
    expect([...(await other.all()).keys()]).toEqual(['a']);
  });
});
