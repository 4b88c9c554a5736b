import { testSettings } from '../__testUtils__/testSettings';
import { assertExpiryAllowed, hastensDeletion } from './expiryRules';

const settings = testSettings({
  profiles: { default: {}, brief: { maxLife: '2d' } },
});
const day = (date: number) => `2027-01-0${date}T00:00:00Z`;
const life = (fields: object) => ({
  profile: 'brief',
  deletionProtection: false,
  createdAt: day(1),
  ...fields,
});

describe('assertExpiryAllowed, on the second day', () => {
  const change = (from: object, to: object) => () =>
    assertExpiryAllowed(life(to), life(from), settings, Date.parse(day(2)));

  it.each([
    [{ expiresAt: day(2) }, { expiresAt: day(3) }],
    [{ expiresAt: day(2) }, { expiresAt: '2027-01-03T02:00:00+02:00' }],
    // From before the limit, or long past.
    [{}, {}],
    [{ expiresAt: day(1) }, { expiresAt: day(1) }],
    [{ expiresAt: day(3) }, { profile: 'default' }],
  ])('lets %j become %j', (from, to) => {
    expect(change(from, to)).not.toThrow();
  });

  it.each([
    [{ expiresAt: day(3) }, { expiresAt: day(4) }, 'lives at most 2d'],
    [{ expiresAt: day(3) }, {}, 'must be 2027-01-03T00:00:00.000Z or earlier'],
    [{ profile: 'default' }, {}, 'lives at most 2d'],
    [{}, { expiresAt: day(1) }, 'must be in the future'],
  ])('does not let %j become %j', (from, to, message) => {
    expect(change(from, to)).toThrow(message);
  });
});

describe('hastensDeletion', () => {
  const kept = { deletionProtection: true };

  it.each([
    [{}, { expiresAt: day(3) }, true],
    [{ expiresAt: day(3) }, { expiresAt: day(2) }, true],
    [{ expiresAt: day(3), ...kept }, { expiresAt: day(3) }, true],
    [{ expiresAt: day(3) }, { expiresAt: day(4) }, false],
    [kept, {}, false],
    [kept, { expiresAt: day(3), ...kept }, false],
  ])('from %j to %j is %s', (from, to, expected) => {
    expect(hastensDeletion(life(from), life(to))).toBe(expected);
  });
});
