import { mockServices } from '@backstage/backend-test-utils';
import type { NotificationSendOptions } from '@backstage/plugin-notifications-node';
import { testCluster } from '../../../__testUtils__/testCluster';
import { DATABASES, newDatabase } from '../../../__testUtils__/testDatabases';
import { openDatabase } from '../../../hosts/database/openDatabase';
import { OutageStore } from '../../../hosts/database/OutageStore';
import type { Host } from '../../../hosts/Host';
import type { EdgeCluster, StoredStatus } from '../../../model/EdgeCluster';
import { checkOutages, type OutageParts } from './reportOutages';

const MINUTE = 60_000;
const PLATFORM = 'group:default/platform';

describe.each(DATABASES)('checkOutages on %s', database => {
  let now: number;
  let objects: Map<string, EdgeCluster>;
  let clusters: { error?: Error; list(): EdgeCluster[] };
  let sent: NotificationSendOptions[];
  let isRefusing: boolean;
  let parts: OutageParts;

  beforeEach(async () => {
    now = Date.UTC(2027, 0, 4);
    [objects, sent, isRefusing] = [new Map(), [], false];
    clusters = { list: () => [...objects.values()] };
    const knex = await openDatabase({ getClient: () => newDatabase(database) });
    parts = {
      hosts: new Map([['north', { clusters } as unknown as Host]]),
      settings: {
        admins: [PLATFORM],
        catalog: { namespace: 'default' },
        deviceGraceMs: 5 * MINUTE,
      },
      outages: new OutageStore(knex),
      logger: mockServices.logger.mock(),
      notifications: {
        async send(options) {
          if (isRefusing) {
            throw new Error('refused');
          }
          sent.push(options);
        },
      },
    };
    jest.spyOn(Date, 'now').mockImplementation(() => now);
  });
  afterEach(() => jest.restoreAllMocks());

  function set(
    name: string,
    devices: { total?: number; ready?: number; offline?: number },
    owner = 'retail',
  ): void {
    const { total = 2, offline = 0, ready = total - offline } = devices;
    const status = {
      id: name,
      conditions: [{ type: 'ServerReady', status: 'True' }],
      devices: {
        total,
        ready,
        offline,
        alarmedAt: new Date(now).toISOString(),
      },
    } as StoredStatus;
    const { metadata, ...rest } = testCluster({ spec: { owner }, status });
    objects.set(name, { ...rest, metadata: { ...metadata, name } });
  }

  /** Two backends check side by side, and remember nothing. Gives what they have sent meanwhile. */
  async function after(minutes: number): Promise<string[]> {
    const { length } = sent;
    const { signal } = new AbortController();
    for (let minute = 0; minute <= minutes; minute++) {
      now += minute > 0 ? MINUTE : 0;
      await Promise.all([
        checkOutages(parts, signal),
        checkOutages(parts, signal),
      ]);
    }
    return sent
      .slice(length)
      .map(({ recipients, payload }) => {
        const { entityRef } = recipients as { entityRef: string };
        return `${entityRef.split('/')[1]}: ${payload.title}`;
      })
      .sort();
  }

  it("tells one shop's owner once, and gives the all-clear in the same place", async () => {
    set('a', { offline: 1 });
    expect(await after(0)).toEqual([
      'retail: The cluster a has offline devices',
    ]);
    expect(await after(30)).toEqual([]);
    set('a', {});
    expect(await after(4)).toEqual([]);
    expect(await after(10)).toEqual([
      'retail: The cluster a no longer has offline devices',
    ]);
    expect(sent.map(({ payload }) => payload)).toMatchObject([
      {
        severity: 'high',
        link: '/catalog/default/resource/a/nodes',
        description: expect.stringContaining('1 of 2 in a'),
      },
      { severity: 'normal', scope: sent[0].payload.scope },
    ]);
    expect(await parts.outages.list()).toEqual([]);
  });

  it('sends each recipient one notification for shops that drop out over minutes, and one all-clear', async () => {
    const owners = { a: 'retail', b: 'retail', c: 'outlets', d: 'platform' };
    const shops = Object.entries(owners);
    shops.forEach(([name, owner]) => set(name, { ready: 1 }, owner));
    for (const [name, owner] of shops) {
      await after(2);
      set(name, { offline: 1 }, owner);
    }
    await after(30);
    for (const [name, owner] of shops) {
      set(name, {}, owner);
      await after(3);
    }
    await after(30);

    const titlesFor = (group: string) =>
      sent
        .filter(({ recipients }) => JSON.stringify(recipients).includes(group))
        .map(({ payload }) => payload.title);
    expect(['retail', 'outlets', 'platform'].map(titlesFor)).toEqual([
      [
        '2 clusters have offline devices',
        '2 clusters no longer have offline devices',
      ],
      [
        'The cluster c has offline devices',
        'The cluster c no longer has offline devices',
      ],
      [
        '4 clusters have offline devices',
        '4 clusters no longer have offline devices',
      ],
    ]);
  });

  it('waits only so long for other shops, and puts a late one in the same notification', async () => {
    set('a', { offline: 1 });
    set('b', { ready: 1 });
    expect(await after(9)).toEqual([]);
    expect(await after(1)).toHaveLength(1);
    set('b', { offline: 1 });
    expect(await after(0)).toEqual(['retail: 2 clusters have offline devices']);
    expect(sent[1].payload.scope).toBe(sent[0].payload.scope);
  });

  it('says nothing more of a shop that flaps', async () => {
    for (let round = 0; round < 3; round++) {
      set('a', { offline: 1 });
      await after(6);
      set('a', {});
      await after(4);
    }
    expect(sent).toHaveLength(1);
  });

  it('is not silenced by shops that stay dead, and takes them for no wide outage', async () => {
    for (const name of ['a', 'b', 'c']) {
      set(name, { offline: 1 });
      expect(await after(21)).toEqual([
        `retail: The cluster ${name} has offline devices`,
      ]);
    }
    set('a', { offline: 2 });
    expect(await after(0)).toEqual([
      'retail: The cluster a has offline devices',
    ]);
    set('b', {});
    expect(await after(5)).toEqual([
      'retail: The cluster b no longer has offline devices',
    ]);
  });

  it.each([
    ['the device is retired', () => set('a', { total: 1 })],
    ['the cluster is deleted', () => objects.clear()],
  ])('gives the all-clear at once when %s', async (_, end) => {
    set('a', { offline: 1 });
    await after(0);
    end();
    expect(await after(0)).toEqual([
      'retail: The cluster a no longer has offline devices',
    ]);
  });

  it.each(['before', 'after'])(
    'follows a recovered cluster, and not its former object that is listed %s it',
    async place => {
      const recover = (offline: number, formerOffline: number): void => {
        set('a', { offline: formerOffline });
        const former = objects.get('a') as EdgeCluster;
        set('a', { offline });
        const { metadata, spec, status } = objects.get('a') as EdgeCluster;
        const createdAt = '2027-01-02T00:00:00Z';
        const recovered = {
          metadata,
          spec: { ...spec, fromBackup: { id: 'backup', keepIdentity: true } },
          status: { ...status, createdAt, apiFirstUpAt: createdAt },
        } as EdgeCluster;
        clusters.list = () =>
          place === 'before' ? [former, recovered] : [recovered, former];
      };

      recover(1, 0);
      expect(await after(0)).toEqual([
        'retail: The cluster a has offline devices',
      ]);
      recover(0, 1);
      expect(await after(10)).toEqual([
        'retail: The cluster a no longer has offline devices',
      ]);
    },
  );

  it('gives no all-clear because a host is lost', async () => {
    set('a', { offline: 1 });
    await after(0);
    objects.clear();
    clusters.error = new Error('refused');
    expect(await after(10)).toEqual([]);
  });

  it('keeps an alarm and an all-clear until Backstage takes them', async () => {
    for (const offline of [1, 0]) {
      set('a', { offline });
      isRefusing = true;
      await after(10);
      isRefusing = false;
      expect(await after(10)).toHaveLength(1);
    }
  });
});
