import type { JsonObject } from '@backstage/types';
import {
  ActionHarness,
  condition,
  nextPoll,
} from './__testUtils__/ActionHarness';
import { refuse } from './__testUtils__/MemoryApi';

describe.each(['restore', 'move'])('edgeCluster:%s', verb => {
  let harness: ActionHarness;
  let body: JsonObject;
  beforeEach(async () => {
    harness = new ActionHarness();
    await harness.api.createCluster({ name: 'a', owner: 'platform' });
    // A move takes the generation back to 1.
    await harness.api.updateCluster('a', { description: 'Second' });
    const { id } = await harness.api.createBackup('a');
    body = verb === 'move' ? { host: 'north' } : { backupId: id };
    harness.settle();
  });
  const start = (input: JsonObject = {}, overrides = {}) =>
    harness.run(
      `edgeCluster:${verb}`,
      { name: 'a', ...body, ...input },
      overrides,
    );
  const operation = () => harness.api.clusters.get('a')?.status.operation;
  const fail = () =>
    harness.api.setOperation('a', { phase: 'Failed', message: 'No room' });
  const startAnother = () => {
    harness.settle();
    return harness.api.moveCluster('a', { host: 'south' });
  };

  it('logs each stage, outlasts a stall, and waits for the operation and then for Ready', async () => {
    const { api } = harness;
    const done = jest.fn();
    const run = start().then(done);
    await nextPoll();
    api.setOperation('a', { message: 'Loading the data' });
    api.setStatus('a', {
      phase: 'Degraded',
      conditions: [condition('Stalled', { observedGeneration: 2 })],
    });
    await nextPoll();
    api.setOperation('a', {
      phase: 'Completed',
      message: 'Get new kubeconfigs',
      downtimeSeconds: 75,
      safetyBackupId: verb === 'restore' ? 'b1' : undefined,
    });
    await nextPoll();
    expect(done).not.toHaveBeenCalled();
    api.setStatus('a', { phase: 'Ready', endpoint: 'https://new' });
    await run;

    expect(done).toHaveBeenCalledWith({
      name: 'a',
      id: 'id1',
      entityRef: 'resource:default/a',
      endpoint: 'https://new',
      phase: 'Ready',
      operationId: 'op3',
      message: 'Get new kubeconfigs',
      downtimeSeconds: 75,
      ...(verb === 'restore' && {
        safetyBackup: { planned: true, message: 'A backup is taken first' },
        safetyBackupId: 'b1',
      }),
    });
    expect(harness.log.map(line => line.replace(/ \(.* s\)$/, ''))).toEqual([
      `Requested ${verb} op3 of cluster a`,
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
    ['is being deleted', () => harness.api.deleteCluster('a')],
    ['a later operation has replaced its outcome', startAnother],
  ])('fails with "%s"', async (message, event) => {
    const outcome = start({ timeout: '1s' }).catch(String);
    await nextPoll();
    await event();
    expect(await outcome).toContain(message);
  });

  it('is not misled by a cache that shows an earlier failure, and then nothing', async () => {
    const { api } = harness;
    await startAnother();
    fail();
    const stale = await api.getCluster('a');
    const { operationId } = await start({ wait: false });
    const running = await api.getCluster('a');
    harness.settle();
    jest
      .spyOn(api, 'getCluster')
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
      expect(await start()).toMatchObject({ operationId: 'op3' });
      expect(operation()?.id).toBe('op3');
    },
  );

  it('remembers its outcome when rerun after a later operation', async () => {
    await start({ wait: false });
    harness.settle();
    const output = await start();
    await startAnother();
    harness.settle();
    expect(await start()).toEqual(output);
  });

  it('changes nothing in a dry run, where a missing cluster is a warning', async () => {
    const dry = { isDryRun: true };
    expect(await start({}, dry)).toMatchObject({ id: 'id1' });
    expect(operation()).toBeUndefined();
    expect(await start({ name: 'b' }, dry)).toEqual({ name: 'b' });
  });

  it.each([false, true])(
    'is refused while another runs, in a dry run: %s',
    async isDryRun => {
      await startAnother();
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
