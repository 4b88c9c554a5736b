import { isAlive, startTimeOf } from './runRecord.ts';

describe('startTimeOf', () => {
  const rest = '1 7 7 0 -1 4194560 1 0 0 0 0 0 0 0 20 0 1 0 98990 5550080';

  it('copes with brackets and spaces in the name', () =>
    expect(startTimeOf(`7 (a) b) S ${rest}`)).toBe('98990'));

  it('gives none for a zombie', () =>
    expect(startTimeOf(`7 (unshare) Z ${rest}`)).toBeUndefined());
});

describe('isAlive', () => {
  it('does not take another process with the same id for ours', () => {
    expect(isAlive({ pid: process.pid, startTime: '1' })).toBe(false);
  });
});
