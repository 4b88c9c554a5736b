import { formatBytes } from './formatBytes';

describe('formatBytes', () => {
  it.each([
    [0, '0Ki'],
    [12.5 * 2 ** 20, '12.5Mi'],
    [2 ** 30 - 1, '1Gi'],
    [2 ** 30, '1Gi'],
    [2 ** 50, '1024Ti'],
  ])('writes %d as %s', (bytes, text) => {
    expect(formatBytes(bytes)).toBe(text);
  });
});
