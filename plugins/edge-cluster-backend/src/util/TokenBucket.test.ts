import { TokenBucket } from './TokenBucket';

describe('Pace', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it('allows one burst, however long it was idle, and then its rate', () => {
    const pace = new TokenBucket(10, 2);
    jest.advanceTimersByTime(3_600_000);
    expect(pace.spend(10)).toBe(0);
    expect(pace.spend(2)).toBe(1_000);
    jest.advanceTimersByTime(2_000);
    expect(pace.spend(2)).toBe(0);
    expect(pace.spend(1_000)).toBe(5_000);
  });
});
