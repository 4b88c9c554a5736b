import fixture from './__fixtures__/owner-record-1.json';
import { openOwnerRecord, sealOwnerRecord } from './ownerRecord';

const ID = '3f2a9c81d4e7';
const KEY = { id: 'first', secret: 's'.repeat(32) };
const RECORD = {
  owner: 'group:default/retail',
  labels: { tier: 'store' },
  retiredNodes: [{ name: 'till-1', id: 'a1', retiredAt: '2027-01-30T00:00Z' }],
  keysRotatedAt: '2027-01-31T02:00:00.000Z',
  recordedAt: '2027-01-31T03:00:00.000Z',
};
const text = sealOwnerRecord(ID, RECORD, KEY);

describe('an owner record', () => {
  it('opens whole in format 1', () => {
    expect(openOwnerRecord(ID, JSON.stringify(fixture), [KEY])).toEqual(RECORD);
  });

  it('opens with its key, wherever that is in the list', () => {
    const newer = { id: 'second', secret: 'n'.repeat(32) };
    expect(openOwnerRecord(ID, text, [newer, KEY])).toEqual(RECORD);
  });

  it.each([
    ["is another cluster's", 'a'.repeat(12), text, KEY],
    ['needs another key', ID, text, { ...KEY, secret: 'x'.repeat(32) }],
    ['is truncated', ID, text.slice(0, -9), KEY],
  ])('is ignored if it %s', (_, id, stored, key) => {
    expect(openOwnerRecord(id, stored, [key])).toBeUndefined();
  });
});
