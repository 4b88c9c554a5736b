import type { JsonObject } from '@backstage/types';
import { refuse } from '../shared/__testUtils__/ScriptedApi';
import {
  ActionHarness,
  BACKUP_ID,
  condition,
  nextPoll,
  runningOperation,
} from './__testUtils__/ActionHarness';

describe.each(['restore', 'move'] as const)('edgeCluster:%s', verb => {
  let harness: ActionHarness;
  const route = `${verb}Cluster` as const;
  const body = verb === 'move' ? { host: 'north' } : { backupId: BACKUP_ID };
  const safetyBackup = { planned: true, message: 'A backup is taken first' };
  beforeEach(() => {
    harness = ActionHarness.ready({ generation: 2 });
    harness.api.routes[route].mockImplementation(() => ({
      ...harness.setOperation({ type: verb === 'move' ? 'Move' : 'Restore' }),
      ...(verb === 'restore' && { safetyBackup }),
    }));
  });
  const start = (input: JsonObject = {}, overrides = {}) =>
    harness.run(
      `edgeCluster:${verb}`,
      { name: 'a', ...body, ...input },
      overrides,
    );
  const keys = () =>
    harness.api.writes(route).map(({ headers }) => headers['idempotency-key']);
  const fail = () =>
    harness.setOperation({ phase: 'Failed', message: 'No room' });
  const startAnother = () =>
    harness.setStatus({
      operation: runningOperation({
        id: 'op2',
        type: 'Move',
        startedAt: '2026-01-02T00:00:00Z',
      }),
    });

  it('logs each stage, outlasts a stall, and waits for the operation and then for Ready', async () => {
    const done = jest.fn();
    const run = start().then(done);
    await nextPoll();
    harness.setOperation({ message: 'Loading the data' });
    harness.setStatus({
      phase: 'Degraded',
      conditions: [condition('Stalled', { observedGeneration: 2 })],
    });
    await nextPoll();
    if (verb === 'move') {
      // Generations start again on the new host.
      harness.show({ host: 'north', generation: 1 });
    }
    harness.setOperation({
      phase: 'Completed',
      message: 'Get new kubeconfigs',
      downtimeSeconds: 75,
      safetyBackupId: verb === 'restore' ? 'b1' : undefined,
    });
    await nextPoll();
    expect(done).not.toHaveBeenCalled();
    harness.setStatus({ phase: 'Ready', endpoint: 'https://new' });
    await run;

    expect(done).toHaveBeenCalledWith({
      name: 'a',
      id: 'id1',
      entityRef: 'resource:default/a',
      endpoint: 'https://new',
      phase: 'Ready',
      operationId: 'op1',
      message: 'Get new kubeconfigs',
      downtimeSeconds: 75,
      ...(verb === 'restore' && {
        safetyBackup,
        safetyBackupId: 'b1',
      }),
    });
    expect(harness.log.map(line => line.replace(/ \(.* s\)$/, ''))).toEqual([
      `Requested ${verb} op1 of cluster a`,
      ...(verb === 'restore' ? ['A backup is taken first'] : []),
      'Starting',
      'Loading the data',
      `The ${verb} of cluster a is complete, after 1m15s of downtime`,
      'Get new kubeconfigs',
      'Cluster a is Ready',
    ]);
  });

  it.each<[string, () => unknown]>([
    ['of cluster a failed: No room', fail],
    ['Cancelled', () => harness.cancel.abort()],
    ['Timed out after 1s on cluster a: Starting', () => {}],
    ['is being deleted', () => harness.setStatus({ phase: 'Deleting' })],
    ['a later operation has replaced its outcome', startAnother],
  ])('fails with "%s"', async (message, event) => {
    const outcome = start({ timeout: '1s' }).catch(String);
    await nextPoll();
    await event();
    expect(await outcome).toContain(message);
  });

  it('is not misled by a cache that shows an earlier failure, and then nothing', async () => {
    const stale = harness.setOperation({
      id: 'op0',
      phase: 'Failed',
      startedAt: '2025-01-01T00:00:00Z',
    });
    harness.setStatus({ operation: undefined });
    const { operationId } = await start({ wait: false });
    const running = harness.cluster;
    harness.settle();
    harness.api.routes.getCluster
      .mockResolvedValueOnce(stale)
      .mockResolvedValueOnce(running)
      .mockImplementationOnce(() => refuse(404, 'NotFoundError', 'Not yet'));
    expect(await start()).toMatchObject({ operationId, phase: 'Ready' });
  });

  it.each(['before', 'after'])(
    'starts one operation when rerun from %s its checkpoint',
    async moment => {
      await start({ wait: false });
      if (moment === 'before') {
        harness.checkpoints.clear();
      }
      harness.settle();
      expect(await start()).toMatchObject({ operationId: 'op1' });
      expect(keys()).toEqual(
        Array(moment === 'before' ? 2 : 1).fill(
          `task/step/a/${body.host ?? body.backupId}`,
        ),
      );
    },
  );

  it('remembers its outcome when rerun after a later operation', async () => {
    await start({ wait: false });
    harness.settle();
    const output = await start();
    startAnother();
    harness.settle();
    expect(await start()).toEqual(output);
  });

  it('changes nothing in a dry run, where a missing cluster is a warning', async () => {
    const dry = { isDryRun: true };
    expect(await start({}, dry)).toMatchObject({ id: 'id1' });
    expect(keys()).toEqual([]);
    expect(await start({ name: 'b' }, dry)).toEqual({ name: 'b' });
  });

  it.each([false, true])(
    'is refused while another runs, in a dry run: %s',
    async isDryRun => {
      harness.api.routes[route].mockReturnValue(
        refuse(409, 'ConflictError', 'A Move is running'),
      );
      await expect(start({}, { isDryRun })).rejects.toThrow('Move is running');
    },
  );

  it.each<[string, () => unknown]>([
    ['Ready', () => harness.settle()],
    ['failed: No room', fail],
  ])('leaves edgeCluster:wait to end with "%s"', async (text, event) => {
    await start({ wait: false });
    const outcome = harness
      .run('edgeCluster:wait', { name: 'a', timeout: '3s' })
      .then(({ phase }) => phase, String);
    await nextPoll();
    event();
    expect(await outcome).toContain(text);
  });
});
