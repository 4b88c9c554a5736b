import type { JsonObject } from '@backstage/types';
import type {
  Condition,
  Phase,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { refuse } from '../shared/__testUtils__/ScriptedApi';
import {
  ActionHarness,
  condition,
  nextPoll,
} from './__testUtils__/ActionHarness';

describe('edgeCluster:update', () => {
  const input = { name: 'a', workers: { count: 2 }, description: '' };
  let harness: ActionHarness;
  beforeEach(() => {
    harness = ActionHarness.ready({ description: 'Tills' });
    harness.api.routes.updateCluster.mockImplementation(({ body }) =>
      harness.show({ generation: 2, sleeping: body.sleeping === true }),
    );
  });

  it.each(['Ready', 'Failed'] as const)(
    'does not take %s of the old generation for the outcome',
    async phase => {
      harness.setStatus({ phase });
      const done = jest.fn();
      const run = harness.run('edgeCluster:update', input).then(done, done);
      await nextPoll();
      expect(done).not.toHaveBeenCalled();
      harness.settle();
      await run;
      expect(done.mock.calls).toMatchObject([[{ phase: 'Ready' }]]);
    },
  );

  it('patches once over a rerun, and leaves blank fields alone', async () => {
    await harness.run('edgeCluster:update', { ...input, wait: false });
    await harness.run('edgeCluster:update', { ...input, wait: false });
    expect(harness.api.sent('updateCluster').map(({ body }) => body)).toEqual([
      { workers: { count: 2 } },
    ]);
  });

  it('changes nothing in a dry run', async () => {
    await harness.run('edgeCluster:update', input, { isDryRun: true });
    expect(harness.api.writes('updateCluster')).toEqual([]);
  });

  it('fails for a missing cluster', async () => {
    harness.api.routes.updateCluster.mockImplementation(() =>
      refuse(404, 'NotFoundError', 'There is no cluster b'),
    );
    await expect(
      harness.run('edgeCluster:update', { ...input, name: 'b' }),
    ).rejects.toThrow('There is no cluster b');
  });

  it.each<[JsonObject, JsonObject]>([
    [
      { servers: 3, ttl: '2d', expiresAt: '' },
      { servers: 3, ttl: '2d' },
    ],
    [
      { sleeping: false, ttl: '', expiresAt: null },
      { sleeping: false, expiresAt: null },
    ],
    [
      { expiresAt: '2031-01-31T18:00:00Z', version: '' },
      { expiresAt: '2031-01-31T18:00:00Z' },
    ],
  ])('sends %j as %j', async (fields, patch) => {
    const send = harness.api.routes.updateCluster;
    await harness.run('edgeCluster:update', {
      name: 'a',
      wait: false,
      ...fields,
    });
    expect(send.mock.calls[0][0].body).toEqual(patch);
  });

  it.each<[boolean, Phase, Phase]>([
    [true, 'Ready', 'Sleeping'],
    [false, 'Sleeping', 'Ready'],
  ])(
    'with sleeping %s passes over %s, and ends at %s',
    async (sleeping, other, phase) => {
      const run = harness.run('edgeCluster:update', { name: 'a', sleeping });
      await nextPoll();
      harness.setStatus({
        phase: other,
        conditions: [condition('ServerReady')],
      });
      await nextPoll();
      harness.settle(phase);
      expect(await run).toMatchObject({ phase });
      expect(harness.log.join()).not.toContain('API server');
    },
  );

  describe('when the cluster stalls', () => {
    const later = '2026-01-02T00:00:00Z';
    afterEach(() => jest.restoreAllMocks());

    function stall(
      fields: Partial<Condition>,
      phase: Phase = 'Degraded',
    ): void {
      const message = 'Bad image';
      harness.setStatus({
        phase,
        message,
        conditions: [condition('Stalled', { message, ...fields })],
      });
    }

    /** Lets the update see each event in turn, and gives its last phase or its error. */
    async function outcomeOf(...events: Array<() => unknown>): Promise<string> {
      const outcome = harness
        .run('edgeCluster:update', input)
        .then(({ phase }) => String(phase), String);
      for (const event of events) {
        await nextPoll();
        event();
      }
      return outcome;
    }

    it('fails with the cause', async () => {
      expect(await outcomeOf(() => stall({ observedGeneration: 2 }))).toBe(
        'Error: Cluster a is stalled: Bad image',
      );
    });

    it.each<Partial<Condition>>([
      { observedGeneration: 1 },
      { observedGeneration: 2, status: 'False' },
    ])('waits through Degraded with Stalled at %j', async fields => {
      expect(
        await outcomeOf(
          () => stall(fields),
          () => harness.settle(),
        ),
      ).toBe('Ready');
    });

    it.each<Phase>(['Degraded', 'Failed'])(
      'gives the change time to mend a cluster that was %s',
      async phase => {
        stall({}, phase);
        expect(
          await outcomeOf(
            () => stall({ observedGeneration: 2 }, phase),
            () => harness.settle(),
          ),
        ).toBe('Ready');
      },
    );

    it('does not blame the change for a stall that it did not mend', async () => {
      stall({});
      const afterMinutes = Date.now() + 180_000;
      expect(
        await outcomeOf(
          () => stall({ observedGeneration: 2 }),
          () => jest.spyOn(Date, 'now').mockReturnValue(afterMinutes),
        ),
      ).toBe(
        'Error: Cluster a was stalled before this step, and still is: Bad image',
      );
    });

    it.each<Partial<Condition>>([
      { reason: 'Other' },
      { lastTransitionTime: later },
    ])('fails at once if an earlier stall gives way to %j', async fields => {
      stall({});
      expect(
        await outcomeOf(() => stall({ observedGeneration: 2, ...fields })),
      ).toContain('is stalled: Bad image');
    });
  });
});
