import { cluster } from '../../__testUtils__/fixtures';
import { removesWorkers, scaleInputOf, scalePatch } from './scaleChange';

const fixed = cluster();
const autoscaled = { ...fixed, workers: { autoscale: { min: 1, max: 3 } } };

it.each([
  [fixed, {}, {}, false],
  [autoscaled, {}, {}, false],
  [fixed, { count: '' }, {}, false],
  [fixed, { servers: '3' }, { servers: 3 }, false],
  [fixed, { size: ' 4Gi' }, { storage: { size: '4Gi' } }, false],
  [fixed, { count: '3' }, { workers: { count: 3, autoscale: null } }, false],
  [fixed, { count: '0' }, { workers: { count: 0, autoscale: null } }, true],
  [
    fixed,
    { mode: 'autoscale', max: '3' },
    { workers: { count: null, autoscale: { min: 2, max: 3 } } },
    false,
  ],
  [
    fixed,
    { mode: 'autoscale', min: '0' },
    { workers: { count: null, autoscale: { min: 0, max: 2 } } },
    true,
  ],
  [
    autoscaled,
    { mode: 'count' },
    { workers: { count: 2, autoscale: null } },
    false,
  ],
  [
    autoscaled,
    { max: '2' },
    { workers: { count: null, autoscale: { min: 1, max: 2 } } },
    false,
  ],
  [
    autoscaled,
    { max: '1' },
    { workers: { count: null, autoscale: { min: 1, max: 1 } } },
    true,
  ],
])(
  'case %#: patches only what differs, and knows a loss',
  (from, typed, expected, loses) => {
    const patch = scalePatch(from, { ...scaleInputOf(from), ...typed });
    expect(patch).toEqual(expected);
    expect(removesWorkers(from, patch)).toBe(loses);
  },
);
