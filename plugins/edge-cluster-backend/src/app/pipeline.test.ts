import {
  CLUSTER_STAGES,
  STAGE_NEEDS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testCluster } from '../__testUtils__/testCluster';
import { testPipeline } from '../__testUtils__/testPipeline';
import type { Mode } from '../engine/Step';
import { modeOf } from './pipeline';

const steps = testPipeline();
const MODES: Mode[] = [
  'Running',
  'ControlPlaneOnly',
  'Frozen',
  'Asleep',
  'Arriving',
];

it('gives each step a condition of its own', () => {
  expect(new Set(steps.map(step => step.condition)).size).toBe(steps.length);
});

it.each(MODES)('runs what a step needs before it, in the mode %s', mode => {
  const earlier: string[] = [];
  for (const { condition, needs } of steps.filter(
    step => step.modes?.includes(mode) ?? true,
  )) {
    expect(earlier).toEqual(expect.arrayContaining(needs));
    earlier.push(condition);
  }
});

it("has the order that the portal's timeline draws", () => {
  const stages: string[] = CLUSTER_STAGES.map(({ type }) => type);
  const drawn = steps
    .filter(({ condition }) => stages.includes(condition))
    .map(({ condition, needs }) => [
      condition,
      needs.filter(need => stages.includes(need)),
    ]);
  expect(Object.fromEntries(drawn)).toEqual(STAGE_NEEDS);
});

it.each<[Mode, object, object]>([
  ['Running', {}, {}],
  ['Asleep', { sleeping: true }, {}],
  [
    'Running',
    { sleeping: true },
    { backups: { runs: [{ phase: 'Running' }] } },
  ],
  ['Running', {}, { work: { kind: 'restore', stage: 'Staging' } }],
  ['Frozen', {}, { work: { kind: 'clone', stage: 'Staging' } }],
  [
    'ControlPlaneOnly',
    { sleeping: true },
    { work: { kind: 'restore', stage: 'Starting' } },
  ],
  ['Frozen', {}, { work: { kind: 'leave', stage: 'Leaving' } }],
  ['Arriving', {}, { work: { kind: 'arrive', stage: 'Awaiting' } }],
])(
  'is in the mode %s with the spec %j and the status %j',
  (mode, spec, status) => {
    expect(modeOf(testCluster({ spec, status }))).toBe(mode);
  },
);
