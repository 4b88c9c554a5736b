import { toFleetNode } from './toFleetNode';

const DOWN_SINCE = '2027-01-04T10:00:00.000Z';
const cluster = { name: 'store-042', version: 'v1.34.3', status: {} };
const till = {
  name: 'till-1',
  type: 'device',
  version: 'v1.34.3',
  downSince: Date.parse(DOWN_SINCE),
};

it.each([
  ['is not Ready', { ready: false }, DOWN_SINCE],
  [
    'is back, but still counts as offline',
    { ready: true, offlineAt: 1 },
    DOWN_SINCE,
  ],
  ['has just turned Ready', { ready: true }, undefined],
])('gives the right down time to a node that %s', (_, state, downSince) => {
  expect(toFleetNode({ ...till, ...state }, cluster).downSince).toBe(downSince);
});
