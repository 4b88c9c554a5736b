import {
  CLUSTER_STAGES,
  StageType,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import fc from 'fast-check';
import {
  EdgeCluster,
  StoredStatus,
  storedStatusSchema,
} from '../model/EdgeCluster';
import * as statuses from './status';
import { statusWithoutSteps } from './status';
import { DONE, Result, stalled, waiting } from './results';

const STAGES = CLUSTER_STAGES.map(({ type }) => type);
const NEW: EdgeCluster = {
  metadata: {
    name: 'store',
    uid: 'uid-1',
    resourceVersion: '1',
    creationTimestamp: '2027-01-01T00:00:00Z',
    generation: 1,
  },
  spec: { owner: 'retail' },
};
const STARTING = waiting('Starting', 'It is starting.', 60_000);
const NO_IMAGE = waiting('NoImage', 'It has no image.', 20_000);
const BROKEN = stalled('Broken', 'It is broken.');

const STEPS = [
  ...STAGES.map(type => ({ condition: type })),
  { condition: 'PodsStopped', transient: true },
];
const statusAfterSteps = (
  cluster: EdgeCluster,
  steps: Map<string, Result>,
  now: Date,
  conditions = {},
) =>
  statuses.statusAfterSteps(
    cluster,
    { steps: STEPS, results: steps, status: {}, conditions },
    now,
  );

const at = (seconds: number) => new Date(Date.UTC(2027, 0, 1, 0, 0, seconds));

/** Every part is done but these. One that is undefined did not run. */
function results(
  others: Partial<Record<StageType, Result>> = {},
): Map<string, Result> {
  return new Map(
    STAGES.flatMap(type => {
      const result = type in others ? others[type] : DONE;
      return result ? [[type, result] as const] : [];
    }),
  );
}

function after(
  cluster: EdgeCluster,
  steps: Map<string, Result>,
  seconds: number,
) {
  return {
    ...cluster,
    status: statusAfterSteps(cluster, steps, at(seconds)).status,
  };
}

function edited(
  cluster: EdgeCluster,
  metadata: Partial<EdgeCluster['metadata']>,
): EdgeCluster {
  return { ...cluster, metadata: { ...cluster.metadata, ...metadata } };
}

function condition(status: StoredStatus, type: string) {
  return status.conditions.find(each => each.type === type);
}

const READY = after(NEW, results(), 0);
const CHANGED = edited(READY, { generation: 2 });
const DELETED = edited(READY, { deletionTimestamp: at(1).toISOString() });

describe('statusAfterSteps', () => {
  it.each([
    ['a new', 'Provisioning', NEW, STARTING],
    ['a new', 'Failed', NEW, BROKEN],
    ['a new', 'Ready', NEW, DONE],
    [
      'a failed',
      'Ready',
      after(NEW, results({ ServerReady: BROKEN }), 0),
      DONE,
    ],
    ['a Ready', 'Degraded', READY, STARTING],
    ['a Ready', 'Degraded', READY, BROKEN],
    ['a changed', 'Updating', CHANGED, STARTING],
    ['a changed', 'Degraded', CHANGED, BROKEN],
    ['an updated', 'Degraded', after(CHANGED, results(), 1), STARTING],
  ])('calls %s cluster %s (%#)', (_what, phase, cluster, ServerReady) => {
    expect(after(cluster, results({ ServerReady }), 5).status.phase).toBe(
      phase,
    );
  });

  it('is Updating for as long as a change that we planned takes', () => {
    const scaling = after(
      READY,
      results({ WorkersReady: { ...STARTING, planned: true } }),
      1,
    );
    const steps = results({ WorkersReady: STARTING });
    const later = after(scaling, steps, 30);
    const stuck = after(later, steps, 61);
    expect([scaling, later, stuck].map(({ status }) => status.phase)).toEqual([
      'Updating',
      'Updating',
      'Degraded',
    ]);
  });

  it('shows details as conditions that do not decide the phase', () => {
    const problem = { reason: 'NotRunning', message: 'It has no node.' };
    const details = { DnsApplied: undefined, AddonsRunning: problem };
    const { status } = statusAfterSteps(NEW, results(), at(0), details);
    expect(status.phase).toBe('Ready');
    expect(status.conditions.slice(-2)).toMatchObject([
      { type: 'DnsApplied', status: 'True' },
      { type: 'AddonsRunning', status: 'False', ...problem },
    ]);
    expect(
      statusWithoutSteps({ ...NEW, status }, BROKEN, at(5)).conditions.slice(3),
    ).toEqual(status.conditions.slice(3));
  });

  it('tells a part that is done from one that waits or did not run', () => {
    const steps = results({
      Bootstrapped: STARTING,
      AddonsReady: undefined,
      WorkersReady: undefined,
    });
    expect(after(NEW, steps, 0).status.conditions.slice(-5, -1)).toMatchObject([
      { type: 'AccessEnforced', status: 'True' },
      { type: 'Bootstrapped', status: 'False', message: 'It is starting.' },
      { type: 'AddonsReady', status: 'Unknown', reason: 'Blocked' },
      { type: 'WorkersReady', status: 'Unknown', reason: 'Blocked' },
    ]);
  });

  it.each([
    [0, 'Provisioning', 60_000],
    [59, 'Provisioning', 1_000],
    [60, 'Failed', Infinity],
  ])('after %d s of a wait is %s', (seconds, phase, recheckInMs) => {
    const steps = results({ ServerReady: STARTING });
    expect(
      statusAfterSteps(after(NEW, steps, 0), steps, at(seconds)),
    ).toMatchObject({ status: { phase }, recheckInMs });
  });

  it('has fresh patience with a part that has worked meanwhile', () => {
    const steps = results({ ServerReady: STARTING });
    const recovered = after(after(NEW, steps, 0), results(), 100);
    const { status } = after(recovered, steps, 200);
    expect(condition(status, 'Stalled')?.status).toBe('False');
  });

  it('asks for the earliest recheck of any part', () => {
    const steps = results({
      EndpointReady: { ...STARTING, recheckInMs: 5_000 },
      DatastoreReady: { outcome: 'done', recheckInMs: 3_000 },
    });
    expect(statusAfterSteps(NEW, steps, at(0)).recheckInMs).toBe(3_000);
  });

  it('blames a stalled part, or else the wait that is likeliest a fault', () => {
    const first = after(NEW, results({ EndpointReady: STARTING }), 0);
    const both = results({ EndpointReady: STARTING, DatastoreReady: NO_IMAGE });
    expect(after(first, both, 10).status.message).toBe(NO_IMAGE.message);
    expect(after(first, both, 60).status.message).toBe(STARTING.message);
  });

  it('moves a transition time only when the condition turns', () => {
    const first = after(NEW, results({ ServerReady: STARTING }), 0);
    const second = after(first, results({ ServerReady: NO_IMAGE }), 5);
    const third = after(second, results(), 9);
    const timeOf = (status: StoredStatus, type: string) =>
      new Date(String(condition(status, type)?.lastTransitionTime));
    expect(timeOf(second.status, 'ServerReady')).toEqual(at(0));
    expect(timeOf(third.status, 'ServerReady')).toEqual(at(9));
    expect(timeOf(third.status, 'Ready')).toEqual(at(9));
    expect(timeOf(third.status, 'DatastoreReady')).toEqual(at(0));
  });

  it('remembers a stall until the cluster is Ready again', () => {
    const broken = after(READY, results({ ServerReady: BROKEN }), 1);
    const mending = after(broken, results({ ServerReady: STARTING }), 2);
    expect(
      [READY, broken, mending, after(mending, results(), 3)].map(
        ({ status }) => status.hasStalled,
      ),
    ).toEqual([undefined, true, true, undefined]);
  });

  it('remembers when the API first answered and when all was first Ready', () => {
    const down = results({ ServerReady: STARTING });
    const starting = after(NEW, down, 0);
    const up = after(starting, results({ WorkersReady: STARTING }), 1);
    const later = after(after(after(up, results(), 2), down, 3), results(), 4);
    expect(starting.status.apiFirstUpAt).toBeUndefined();
    expect(up.status.firstReadyAt).toBeUndefined();
    expect(later.status).toMatchObject({
      apiFirstUpAt: at(1).toISOString(),
      firstReadyAt: at(2).toISOString(),
    });
  });
});

describe('statusWithoutSteps', () => {
  it.each([
    ['Provisioning', NEW, STARTING],
    ['Failed', NEW, BROKEN],
    ['Degraded', CHANGED, BROKEN],
    ['Deleting', DELETED, STARTING],
    ['Deleting', DELETED, BROKEN],
  ])('gives %s with its cause (%#)', (phase, cluster, cause) => {
    expect(statusWithoutSteps(cluster, cause, at(5))).toMatchObject({
      phase,
      message: cause.message,
    });
  });

  it('keeps the id, the records and what was known of the parts', () => {
    const kept = { id: 'recorded', identityHash: 'hash' };
    const cluster = { ...CHANGED, status: { ...READY.status, ...kept } };
    const status = statusWithoutSteps(cluster, BROKEN, at(5));
    expect(status).toMatchObject({ ...kept, namespace: 'ec-recorded' });
    expect(status.conditions.slice(3)).toEqual(
      READY.status.conditions.slice(3),
    );
  });
});

describe('any status', () => {
  const cause = fc.constantFrom(STARTING, NO_IMAGE, BROKEN);
  const history = fc.array(
    fc.record({
      pause: fc.nat(90),
      edit: fc.boolean(),
      run: fc.oneof(
        cause,
        fc
          .dictionary(fc.constantFrom(...STAGES), cause, { maxKeys: 2 })
          .map(results),
      ),
    }),
    { minLength: 1 },
  );

  it('is consistent, and the same when nothing has changed', () => {
    fc.assert(
      fc.property(history, events => {
        let cluster = NEW;
        let seconds = 0;
        for (const { pause, edit, run } of events) {
          seconds += pause;
          const now = at(seconds);
          const generation = cluster.metadata.generation + Number(edit);
          const statusOf = (current: EdgeCluster) =>
            run instanceof Map
              ? statusAfterSteps(current, run, now).status
              : statusWithoutSteps(current, run, now);
          const status = statusOf(edited(cluster, { generation }));
          cluster = { ...edited(cluster, { generation }), status };

          const flags = ['Ready', 'Reconciling', 'Stalled'].map(
            type => condition(status, type)?.status,
          );
          const allDone =
            run instanceof Map && [...run.values()].every(r => r === DONE);
          expect([...flags].sort()).toEqual(['False', 'False', 'True']);
          expect(flags[0] === 'True').toBe(allDone);
          expect(status.phase === 'Ready').toBe(allDone);
          expect(status.message === '').toBe(allDone);
          expect(status.observedGeneration).toBe(generation);
          expect(storedStatusSchema.parse(status)).toEqual(status);
          expect(statusOf(cluster)).toEqual(status);
        }
      }),
      { seed: 1 },
    );
  });

  it.each([DONE, STARTING, BROKEN])(
    'does not change with the clock alone (%#)',
    ServerReady => {
      const steps = results({ ServerReady });
      const cluster = after(NEW, steps, 0);
      expect(after(cluster, steps, 30).status).toEqual(cluster.status);
    },
  );
});

describe('a cluster that is to sleep', () => {
  const ready = after(NEW, results(), 0);
  const asked = {
    ...edited(ready, { generation: 2 }),
    spec: { ...NEW.spec, sleeping: true },
  };
  const stopping = (result: Result) =>
    new Map([...results()].slice(0, 3)).set('PodsStopped', result);

  it('is Updating until its pods have gone, and then Sleeping', () => {
    expect(after(asked, stopping(STARTING), 1).status.phase).toBe('Updating');

    const { status } = after(asked, stopping(DONE), 2);

    expect(status).toMatchObject({ phase: 'Sleeping', readyGeneration: 1 });
    expect(
      status.conditions
        .filter(each => each.status === 'True')
        .map(({ type }) => type),
    ).toEqual(['NamespaceReady', 'IdentityReady', 'EndpointReady']);
  });
});
