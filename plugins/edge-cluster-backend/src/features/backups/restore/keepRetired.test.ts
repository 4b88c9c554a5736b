import { mergeRetired } from './keepRetired';

const FIRST = { name: 'till', id: 'a', retiredAt: '2027-01-01T00:00:00.000Z' };
const BACK = { ...FIRST, readmittedAt: '2027-01-02T00:00:00Z' };
const AGAIN = { name: 'till', id: 'b', retiredAt: '2027-01-03T00:00:00.000Z' };

describe('mergeRetired', () => {
  it.each([
    ['its readmission', FIRST, BACK],
    ['a later retirement of its name', BACK, AGAIN],
  ])('keeps %s, whichever list has it', (_, older, newer) => {
    expect(mergeRetired([older], [newer])).toEqual([newer]);
    expect(mergeRetired([newer], [older])).toEqual([newer]);
  });

  it('keeps the devices of both lists', () => {
    const other = { ...FIRST, name: 'scale' };
    expect(mergeRetired([FIRST], [other])).toEqual([FIRST, other]);
  });
});
