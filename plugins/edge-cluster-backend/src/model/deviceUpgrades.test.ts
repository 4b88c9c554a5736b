import { testCluster } from '../__testUtils__/testCluster';
import fixture from './__fixtures__/device-upgrades-1.json';
import {
  DEVICE_UPGRADES_ANNOTATION,
  deviceUpgradesAnnotation,
  deviceUpgradesOf,
  MAX_UPGRADES,
  type StoredUpgrade,
  upgradeOfNode,
} from './deviceUpgrades';

const read = (annotations: Record<string, object | string>) =>
  deviceUpgradesOf(testCluster({ annotations }));
const stored = read({ [DEVICE_UPGRADES_ANNOTATION]: fixture });
const many = (count: number, phase: StoredUpgrade['phase']) =>
  Array.from({ length: count }, (_, index) => ({
    ...stored[0],
    node: `${phase}-${index}`,
    phase,
  }));

describe('the stored upgrades', () => {
  it('open whole in format 1', () => {
    expect(stored).toEqual(fixture.upgrades);
    expect(read(deviceUpgradesAnnotation(stored))).toEqual(fixture.upgrades);
  });

  it('drop the oldest that has ended to make room, and never one that waits', () => {
    const waiting = many(MAX_UPGRADES - 1, 'Waiting');
    const ended = many(2, 'Failed');

    expect(read(deviceUpgradesAnnotation([...waiting, ...ended]))).toEqual([
      ...waiting,
      ended[1],
    ]);
    expect(() =>
      deviceUpgradesAnnotation(many(MAX_UPGRADES + 1, 'Waiting')),
    ).toThrow('at most 100');
  });

  it("show on a node without the controller's fields, unless they are an earlier machine's", () => {
    const [failed] = many(1, 'Failed');
    const on = (createdAt: string) =>
      upgradeOfNode([failed], { name: failed.node, createdAt });

    expect(on('2027-01-01T00:00:00Z')).toMatchObject({ phase: 'Failed' });
    expect(on('2027-01-01T00:00:00Z')).not.toHaveProperty('order');
    expect(on('2027-02-01T00:00:00Z')).toBeUndefined();
  });
});
