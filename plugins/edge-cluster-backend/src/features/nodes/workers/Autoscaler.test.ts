import type { V1PodSpec } from '@kubernetes/client-node';
import fc from 'fast-check';
import type { Pod } from '../trimPod';
import { Autoscaler, Demand } from './Autoscaler';

const IDLE = 600;

function pod(
  uid: string,
  spec: Partial<V1PodSpec> = {},
  metadata: Partial<Pod['metadata']> = {},
): Pod {
  return {
    metadata: {
      name: uid,
      uid,
      namespace: 'shop',
      resourceVersion: '1',
      creationTimestamp: new Date(0).toISOString(),
      ownerReferences: [
        { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'a', uid: 'a' },
      ],
      ...metadata,
    },
    spec: { containers: [], schedulerName: 'default-scheduler', ...spec },
  };
}

function refused(
  of: Pod,
  message = 'Insufficient cpu.',
  reason = 'Unschedulable',
): Pod {
  return {
    ...of,
    status: {
      conditions: [{ type: 'PodScheduled', status: 'False', reason, message }],
    },
  };
}

const BUSY = [pod('busy')];
const WAITING = refused(pod('waiting'));
const DNS = pod('dns', {}, { namespace: 'kube-system' });

/** One autoscaler, to ask at a number of seconds. */
function autoscaler(limits: Partial<Demand> = {}) {
  const scaler = new Autoscaler();
  const shape = { labels: {}, allocatable: { cpu: '2' } };
  return (seconds: number, workers: Pod[][], unscheduled: Pod[] = []) =>
    scaler.decide(
      {
        min: 0,
        max: 3,
        idleMs: IDLE * 1000,
        shape,
        workers,
        unscheduled,
        ...limits,
      },
      seconds * 1000,
    );
}

describe('going up', () => {
  it('adds the first worker at once, and others one by one up to the maximum', () => {
    const decide = autoscaler({ max: 2 });
    const many = [WAITING, refused(pod('other'))];
    expect([
      decide(0, [], many),
      decide(30, [BUSY], many),
      decide(40, [BUSY], many),
      decide(70, [BUSY, BUSY], many),
      decide(999, [BUSY, BUSY], many),
    ]).toEqual([1, 1, 2, 2, 2]);
  });

  it('does not need the verdict of a scheduler that has not started', () => {
    const decide = autoscaler();
    expect([9, 10].map(at => decide(at, [], [pod('a')]))).toEqual([0, 1]);
  });

  it.each([
    [
      'is too large',
      refused(
        pod('a', {
          containers: [{ name: 'a', resources: { requests: { cpu: '3' } } }],
        }),
      ),
    ],
    [
      'is meant for a device',
      refused(pod('a', { nodeSelector: { store: '42' } })),
    ],
    [
      'lacks its volume',
      refused(pod('a'), 'pod has unbound immediate PersistentVolumeClaims'),
    ],
    ['is gated', refused(pod('a'), '', 'SchedulingGated')],
    ['has another scheduler', pod('a', { schedulerName: 'mine' })],
    [
      'is being deleted',
      refused(pod('a', {}, { deletionTimestamp: new Date(0).toISOString() })),
    ],
    ['belongs to the system', refused(DNS)],
  ])('adds none for a pod that %s', (_what, waiting) => {
    expect(autoscaler()(60, [], [waiting])).toBe(0);
  });

  it('tries again hours later for a pod that a worker did not help', () => {
    const decide = autoscaler();
    [0, IDLE].forEach(at => decide(at, [[]], [WAITING]));
    expect([1, 7].map(hours => decide(hours * 3600, [], [WAITING]))).toEqual([
      0, 1,
    ]);
  });

  it('goes on if the scheduler was only slow to use the first worker', () => {
    const decide = autoscaler();
    const other = refused(pod('other'));
    decide(0, [[]], [WAITING, other]);
    decide(30, [[]], [WAITING, other]);
    expect(decide(40, [[pod('waiting')]], [other])).toBe(2);
  });

  it('tries once for a pod that no worker helps, and again for a new pod', () => {
    const decide = autoscaler();
    const counts = [0];
    for (let at = 0; at < IDLE * 2; at += 5) {
      counts.push(decide(at, Array(counts.at(-1)).fill([]), [WAITING]));
    }
    expect(
      counts.filter((count, index) => count !== counts[index - 1]),
    ).toEqual([0, 1, 0]);
    expect(decide(IDLE * 2, [], [WAITING, refused(pod('new'))])).toBe(1);
  });
});

describe('going down', () => {
  it.each([
    [0, [2, 1, 0, 0]],
    [1, [2, 1, 1, 1]],
  ])(
    'removes idle workers one by one down to %d, whatever the system runs',
    (min, expected) => {
      const decide = autoscaler({ min });
      let count = decide(0, [[DNS], [DNS]]);
      const counts = [IDLE - 1, IDLE, IDLE + 5, IDLE + 10].map(at => {
        count = decide(at, Array(count).fill([DNS]));
        return count;
      });
      expect(counts).toEqual(expected);
    },
  );

  it('starts the idle time again after any work', () => {
    const decide = autoscaler();
    expect([
      decide(0, [[]]),
      decide(IDLE - 10, [BUSY]),
      decide(IDLE, [[]]),
      decide(IDLE * 2 - 1, [[]]),
      decide(IDLE * 2, [[]]),
    ]).toEqual([1, 1, 1, 1, 0]);
  });

  it('keeps an idle worker that a pod has just come for', () => {
    const decide = autoscaler();
    const creationTimestamp = new Date(IDLE * 1000).toISOString();
    decide(0, [[]]);
    expect(
      decide(IDLE, [[]], [refused(pod('a', {}, { creationTimestamp }))]),
    ).toBe(1);
  });

  it.each([
    [1, 'can move', pod('a')],
    [2, 'has no owner', pod('a', {}, { ownerReferences: [] })],
    [
      2,
      'is a Job',
      pod(
        'a',
        {},
        {
          ownerReferences: [
            { apiVersion: 'batch/v1', kind: 'Job', name: 'a', uid: 'a' },
          ],
        },
      ),
    ],
    [
      2,
      'has a claim',
      pod('a', {
        volumes: [{ name: 'a', persistentVolumeClaim: { claimName: 'a' } }],
      }),
    ],
    [
      2,
      "uses the node's files",
      pod('a', { volumes: [{ name: 'a', hostPath: { path: '/a' } }] }),
    ],
    [2, 'has an affinity', pod('a', { affinity: { podAntiAffinity: {} } })],
    [
      2,
      'is pinned',
      pod('a', { nodeSelector: { 'kubernetes.io/hostname': 'worker-1' } }),
    ],
  ])(
    "leaves %d when the first is idle and the last one's pod %s",
    (count, _what, last) => {
      const decide = autoscaler();
      expect([0, IDLE].map(at => decide(at, [[], [last]]))).toEqual([2, count]);
    },
  );
});

describe('a worker that is cordoned and empty', () => {
  it('is no room for the pods of another', () => {
    const decide = autoscaler({ closed: [0] });
    expect([0, IDLE].map(at => decide(at, [[], BUSY]))).toEqual([2, 2]);
  });

  it('does not keep a waiting pod from getting a worker', () => {
    const decide = autoscaler({ closed: [0] });
    expect([0, 10].map(at => decide(at, [[]], [WAITING]))).toEqual([1, 2]);
  });
});

describe('under a load that stays the same', () => {
  it('moves one way only, and ends with what the load needs', () => {
    const pods = [...'abcdefgh'].map(uid => pod(uid));
    fc.assert(
      fc.property(
        fc.nat(2),
        fc.integer({ min: 2, max: 4 }),
        fc.array(fc.nat(pods.length), { maxLength: 4 }),
        (min, max, loads) => {
          const decide = autoscaler({ min, max });
          let count = min;
          let at = 0;
          for (const load of loads) {
            const needed = Math.min(Math.max(Math.ceil(load / 2), min), max);
            const present = pods.slice(0, load);
            for (const end = at + IDLE * 2; at < end; at += 30) {
              // Two pods fit on a worker.
              const workers = Array.from({ length: count }, (_, ordinal) =>
                present.slice(ordinal * 2, ordinal * 2 + 2),
              );
              const next = decide(
                at,
                workers,
                present.slice(count * 2).map(each => refused(each)),
              );
              expect([0, Math.sign(needed - count)]).toContain(next - count);
              count = next;
            }
            expect(count).toBe(needed);
          }
        },
      ),
      { seed: 1, numRuns: 50 },
    );
  });
});
