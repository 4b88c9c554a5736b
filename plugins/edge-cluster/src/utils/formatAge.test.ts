import { formatAge } from './formatAge';

describe('formatAge', () => {
  it.each([
    [-5, '0s'],
    [45.9, '45s'],
    [599, '9m59s'],
    [659, '10m'],
    [12_030, '3h20m'],
    [93_900, '1d2h'],
    [12.9 * 86_400, '12d'],
  ])('writes %d seconds as %s', (seconds, text) => {
    expect(formatAge(seconds * 1000)).toBe(text);
  });
});
