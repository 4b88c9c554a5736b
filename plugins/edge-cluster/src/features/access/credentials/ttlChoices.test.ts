import { formatDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { ttlChoices } from './ttlChoices';

describe('ttlChoices', () => {
  it.each([
    ['8h', '1d', '8h', '10m 1h 8h 1d'],
    ['90m', '12h', '1h30m', '10m 1h 1h30m 8h 12h'],
    ['8h', '30m', '30m', '10m 30m'],
    ['1m', '1h', '10m', '10m 1h'],
  ])(
    'with default %s and maximum %s, starts at %s of %s',
    (preferred, longest, first, all) => {
      const { choices, initial } = ttlChoices({
        preferred,
        longest,
        shortestSeconds: 600,
      });
      expect(formatDurationSeconds(initial)).toBe(first);
      expect(choices.map(formatDurationSeconds).join(' ')).toBe(all);
    },
  );
});
