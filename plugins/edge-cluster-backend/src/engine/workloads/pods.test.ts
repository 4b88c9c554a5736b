import { dueForReplacement, hasJustStarted, PodState } from './pods';

/** One letter a pod: O is outdated and N is new, in lower case if it is not ready. x is an o, and z an n, that has crashed. */
function statesOf(letters: string): PodState[] {
  return [...letters].map((letter, ordinal) => ({
    ordinal,
    pod: {
      metadata: {},
      status: {
        containerStatuses: [
          'xz'.includes(letter)
            ? { restartCount: 1, state: { waiting: {} } }
            : { restartCount: 0, state: { running: {} } },
        ],
      },
    } as PodState['pod'],
    isReady: letter === letter.toUpperCase(),
    template: 'Oox'.includes(letter) ? 'outdated' : 'current',
  }));
}

const due = (letters: string, mayInterrupt = true) =>
  dueForReplacement(statesOf(letters), mayInterrupt).map(
    ({ ordinal }) => ordinal,
  );

describe('dueForReplacement', () => {
  it.each([
    ['NNN', []],
    ['O', [0]],
    ['OOO', [2]],
    ['OON', [1]],
    ['OOn', []],
    ['nOO', []],
    ['oOO', [0]],
    ['ooo', [0, 1, 2]],
    ['oOn', []],
    ['oNz', [0]],
    ['oon', []],
    ['ooz', []],
    ['xxz', []],
    ['xxn', [0, 1]],
  ])('of %s is %j', (letters, ordinals) => {
    expect(due(letters)).toEqual(ordinals);
  });

  it('is only what does not work, while nothing may be interrupted', () => {
    expect(due('OOO', false)).toEqual([]);
    expect(due('OoO', false)).toEqual([1]);
  });
});

describe('hasJustStarted', () => {
  const startedAt = '2026-01-01T00:00:00Z';
  const running = { restartCount: 0, state: { running: { startedAt } } };

  it.each([
    ['a first run', running, {}, 2, true],
    ['a run that has lasted', running, {}, 30, false],
    ['a restart', { ...running, restartCount: 1 }, {}, 2, false],
    [
      'a wait for an image',
      { ...running, state: { waiting: {} } },
      {},
      2,
      false,
    ],
    ['a pod that stops', running, { deletionTimestamp: startedAt }, 2, false],
  ])('tells %s', (_, container, metadata, seconds, expected) => {
    const pod = { metadata, status: { containerStatuses: [container] } };
    const now = Date.parse(startedAt) + seconds * 1000;
    expect(hasJustStarted(pod as unknown as PodState['pod'], now)).toBe(
      expected,
    );
  });
});
