import { deviceChanges } from './deviceChanges';
import { devicesStatus, type Moment, nextRecord } from './nextRecord';
import type { NodeRecord } from './nodeRecord';
import type { SeenNode } from './seenNode';

const MINUTE = 60_000;
const START = Date.UTC(2027, 0, 4);
const iso = (minute: number) => new Date(START + minute * MINUTE).toISOString();

const till = (ready: boolean, fields?: Partial<SeenNode>): SeenNode => ({
  name: 'till',
  uid: 'uid-1',
  createdAt: iso(-1_000),
  type: 'device',
  version: 'v1.34.3',
  labels: {},
  ready,
  ...fields,
});

/** One cluster, looked at again and again with a grace time of 5 minutes. */
class Shop {
  record?: NodeRecord;
  dueInMinutes = Infinity;
  truncated = false;
  moment: Partial<Moment> = {};
  readonly history: string[] = [];

  /** Gives the number of offline devices. */
  at(minute: number, ...nodes: SeenNode[]): number {
    const now = START + minute * MINUTE;
    const { record, dueAt } = nextRecord(
      this.record,
      { nodes, truncated: this.truncated },
      { now, graceMs: 5 * MINUTE, followedSince: START, ...this.moment },
    );
    this.history.push(
      ...deviceChanges(this.record, record).map(({ did }) => did),
    );
    this.record = record;
    this.dueInMinutes = (dueAt - now) / MINUTE;
    return devicesStatus(record).offline;
  }

  loseContact(): void {
    this.record = this.record && { ...this.record, contactSince: undefined };
  }
}

let shop: Shop;
beforeEach(() => {
  shop = new Shop();
  shop.at(0, till(true));
});

it('counts a device as offline after the grace time, and as back after a fifth of it', () => {
  expect([shop.at(10, till(false)), shop.dueInMinutes]).toEqual([0, 5]);
  expect([shop.at(15, till(false)), shop.dueInMinutes]).toEqual([1, Infinity]);
  expect(devicesStatus(shop.record as NodeRecord)).toEqual({
    total: 1,
    ready: 0,
    offline: 1,
    offlineSince: iso(10),
    alarmedAt: iso(15),
  });
  expect([shop.at(20, till(true)), shop.dueInMinutes]).toEqual([1, 1]);
  expect(shop.at(21, till(true))).toBe(0);
  expect(shop.history).toEqual([
    'saw the device till go offline',
    'saw the device till return',
  ]);
});

it('says nothing of a short outage', () => {
  shop.at(10, till(false));
  shop.at(14, till(true));
  expect([shop.at(15, till(true)), shop.at(16, till(false))]).toEqual([0, 0]);
  expect(shop.history).toEqual([]);
});

it('raises one alarm for a device that keeps returning for a moment', () => {
  const counts = [10, 13, 16, 19].flatMap(minute => [
    shop.at(minute, till(false)),
    shop.at(minute + 2.5, till(true)),
  ]);
  expect(counts).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  expect(shop.history).toHaveLength(1);
});

it('gives a device the whole grace time again after the cluster was away', () => {
  shop.at(10, till(false));
  shop.loseContact();
  expect([100, 104, 105].map(minute => shop.at(minute, till(false)))).toEqual([
    0, 0, 1,
  ]);
});

it('waits a minute after the backend has started', () => {
  shop.at(10, till(false));
  shop.moment = { followedSince: START + 100 * MINUTE };
  expect([100, 101].map(minute => shop.at(minute, till(false)))).toEqual([
    0, 1,
  ]);
});

it('does not take a dead device for back because a backup has it as Ready', () => {
  shop.at(10, till(false));
  shop.at(15, till(false));
  shop.loseContact();
  expect([
    shop.at(30, till(true)),
    shop.at(31.5, till(true)),
    shop.at(31.6, till(false)),
  ]).toEqual([1, 1, 1]);
  expect(shop.history).toHaveLength(1);
});

it('keeps an alarm whose record was lost with the database', () => {
  shop.record = undefined;
  shop.moment = {
    devices: { total: 2, ready: 1, offline: 1, alarmedAt: iso(15) },
  };
  const recent = till(false, { name: 'other', transitionAt: iso(29) });
  expect(shop.at(30, till(false, { transitionAt: iso(10) }), recent)).toBe(1);
  expect(shop.history).toEqual([]);
});

it('raises no alarm for a worker, and keeps it out of the history', () => {
  const worker = till(false, { name: 'worker-0', type: 'worker' });
  expect([10, 20].map(minute => shop.at(minute, till(true), worker))).toEqual([
    0, 0,
  ]);
  expect(shop.history).toEqual([]);
});

it('records joins and removals, with one entry for many devices', () => {
  const many = [...'abcdefghijkl'].map(name => till(true, { name, uid: name }));
  shop.at(1, ...many);
  expect(shop.history).toEqual([
    'saw the devices a, b, c, d, e, f, g, h, i, j, and 2 more join',
    'saw the device till leave the cluster',
  ]);
});

it('records neither for old devices that move in and out of a list that is cut', () => {
  shop.truncated = true;
  shop.at(1, till(true));
  shop.at(2, till(true, { name: 'other', uid: 'uid-2' }));
  expect(shop.history).toEqual([]);
});

describe('a device whose Node an operation has taken', () => {
  const operate = (): void => {
    shop.loseContact();
    shop.moment = { operationId: 'rotation' };
  };

  it('goes offline after the grace time, and is back once it has enrolled again', () => {
    operate();
    expect([10, 14, 15].map(minute => shop.at(minute))).toEqual([0, 0, 1]);
    expect(shop.record?.nodes).toMatchObject([{ ready: false, missing: true }]);

    const enrolled = till(true, { uid: 'uid-2' });
    expect([shop.at(20, enrolled), shop.at(21, enrolled)]).toEqual([1, 0]);
    expect(shop.record?.nodes).toEqual([enrolled]);
    expect(shop.history).toEqual([
      'saw the device till go offline',
      'saw the device till join',
      'saw the device till return',
    ]);
  });

  it('keeps the alarm that it had', () => {
    shop.at(1, till(false));
    shop.at(6, till(false));
    operate();
    expect(shop.at(10)).toBe(1);
  });

  it('is not confused with a worker, or with a Node that is deleted later', () => {
    shop.at(1, till(true), till(true, { name: 'worker-0', type: 'worker' }));
    operate();
    shop.at(2, till(true));
    shop.at(3);
    expect(shop.record?.nodes).toEqual([]);
  });

  it('does not take the record over its limit', () => {
    operate();
    const many = Array.from({ length: 1_000 }, (_, index) =>
      till(true, { name: `till-${index}` }),
    );
    shop.at(1, ...many);
    expect(shop.record?.nodes).toHaveLength(1_000);
  });
});
