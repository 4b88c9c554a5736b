import { podTone } from './podTone';

describe('podTone', () => {
  it.each([
    ['Running', '2/2', 'ok'],
    ['Running', '1/2', 'warning'],
    ['Init:0/2', '0/1', 'busy'],
    ['Init:CrashLoopBackOff', '0/1', 'error'],
    ['Completed', '0/1', 'neutral'],
    ['OOMKilled', '0/1', 'error'],
  ])('%s with %s ready is %s', (status, ready, tone) => {
    expect(podTone({ status, ready })).toBe(tone);
  });
});

it('does not show a pod that exits with code 0 in a loop as finished', () => {
  expect(podTone({ status: 'Completed', ready: '0/1', restarting: true })).toBe(
    'error',
  );
});
