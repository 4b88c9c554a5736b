import { cluster } from '../../../__testUtils__/fixtures';
import { scaleInputOf, scalePatch } from './scaleChange';

const fixed = cluster();
const autoscaled = { ...fixed, workers: { autoscale: { min: 1, max: 3 } } };

it.each([
  [fixed, {}, {}],
  [autoscaled, {}, {}],
  [fixed, { count: '' }, {}],
  [fixed, { servers: '3' }, { servers: 3 }],
  [fixed, { size: ' 4Gi' }, { storage: { size: '4Gi' } }],
  [fixed, { count: '3' }, { workers: { count: 3, autoscale: null } }],
  [fixed, { count: '0' }, { workers: { count: 0, autoscale: null } }],
  [
    fixed,
    { mode: 'autoscale', max: '3' },
    { workers: { count: null, autoscale: { min: 2, max: 3 } } },
  ],
  [
    fixed,
    { mode: 'autoscale', min: '0' },
    { workers: { count: null, autoscale: { min: 0, max: 2 } } },
  ],
  [autoscaled, { mode: 'count' }, { workers: { count: 2, autoscale: null } }],
  [
    autoscaled,
    { max: '2' },
    { workers: { count: null, autoscale: { min: 1, max: 2 } } },
  ],
  [
    autoscaled,
    { max: '1' },
    { workers: { count: null, autoscale: { min: 1, max: 1 } } },
  ],
])('case %#: patches only what differs', (from, typed, expected) => {
  const patch = scalePatch(from, { ...scaleInputOf(from), ...typed });
  expect(patch).toEqual(expected);
});
