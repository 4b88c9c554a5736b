import {
  admin,
  createCluster,
  findCluster,
  findEntity,
  guest,
  kubectlFor,
  RETAIL,
  runTemplate,
  uniqueName,
  waitUntilGone,
  withPodsHeld,
  type Task,
} from '../harness';
import { registerTemplates, type Step } from './customTemplates';
import { readExamples, templateOf } from './examples';
import { expectCompleted } from './templates';

// The examples' own names could be those of a user's clusters.
const store = uniqueName('store');
const tills = uniqueName('till-tests');
const shop = uniqueName('shop-pr');
const NAMES: Record<string, string> = {
  'shop-pr-42': shop,
  'store-042': store,
  'till-tests': tills,
};

const MOVE = 'Move a cluster to another host';

let backupId: string | undefined;

/** A Node with its cluster's version, which no machine stands behind. */
async function addCurrentNode(cluster: string, name: string): Promise<void> {
  const { version: kubeletVersion } = await admin.getCluster(cluster);
  const kubectl = await kubectlFor(cluster);
  await kubectl(['create', '--validate=false', '--filename=-'], {
    input: {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name },
      status: { nodeInfo: { kubeletVersion } },
    },
  });
}

/** Each example by its description, in an order in which they can run, with what must hold after it. */
const STORY: Record<string, (task: Task) => Promise<void>> = {
  'Create a cluster with the defaults': async () => {
    expect(await findCluster(store)).toMatchObject({
      workers: { count: 0 },
      status: { phase: 'Ready' },
    });
    await addCurrentNode(store, 'till-1');
  },
  // devices/upgrades.full runs the action on a device that is behind.
  "Upgrade a device to its cluster's version": async () => {
    await expect(admin.getNodeUpgrade(store, 'till-1')).rejects.toMatchObject({
      statusCode: 404,
    });
    await (
      await kubectlFor(store)
    )(['delete', 'node/till-1']);
  },
  'Request a throwaway cluster, and do not wait for it': async () => {
    expect(await findCluster(tills)).toMatchObject({
      distribution: 'kubernetes',
      description: 'Tests of the till software',
      labels: { purpose: 'test' },
      storage: { ephemeral: true },
      workers: { count: 1 },
    });
  },
  'Use shared nodes if the owner may, and else one worker': async () => {
    expect(await findCluster(shop)).toMatchObject({
      owner: RETAIL,
      workers: { shared: true },
      status: { phase: 'Ready' },
    });
    expect((await admin.listNodes(shop)).items).toMatchObject([
      { type: 'shared', ready: true },
    ]);
  },
  'Wait for a cluster that an earlier step requested': async () => {
    expect((await findCluster(tills))?.status.phase).toBe('Ready');
    expect(await findEntity(tills)).toBeDefined();
  },
  'Remove the description and a label': async () => {
    const cluster = await admin.getCluster(tills);
    expect(cluster.description).toBeUndefined();
    expect(cluster.labels?.purpose).toBeUndefined();
  },
  'Extend a life to two days from now': async () => {
    const { expiresAt } = await admin.getCluster(tills);
    const hoursLeft = (Date.parse(String(expiresAt)) - Date.now()) / 3_600_000;
    expect(hoursLeft).toBeCloseTo(48, 0);
  },
  'Remove the workers, and any volumes on them': async () => {
    expect((await admin.getCluster(tills)).workers).toEqual({ count: 0 });
  },
  'Start deleting a cluster, with no backup or wait': () =>
    waitUntilGone(tills),
  'Add a worker and a label': async () => {
    expect(await findCluster(store)).toMatchObject({
      labels: { region: 'north' },
      status: { phase: 'Ready' },
    });
    expect((await admin.listNodes(store)).items).toMatchObject([
      { ready: true },
    ]);
  },
  'Upgrade to a version on offer': async () => {
    const { version, status } = await admin.getCluster(store);
    expect(status).toMatchObject({ phase: 'Ready', version });
  },
  'Back up a cluster': async ({ output }) => {
    backupId = String(output?.backupId);
    expect(await admin.getBackup(backupId)).toMatchObject({
      cluster: store,
      reason: 'OnDemand',
      phase: 'Completed',
    });
  },
  'Restore a cluster from the backup that a user names': async ({ output }) => {
    const { operation } = (await admin.getCluster(store)).status;
    expect(operation).toMatchObject({
      type: 'Restore',
      phase: 'Completed',
      backupId,
    });
    expect(output).toMatchObject({
      phase: 'Ready',
      operationId: operation?.id,
      downtimeSeconds: operation?.downtimeSeconds,
    });
  },
  "Rotate a cluster's keys, and cut off any devices": async ({ output }) => {
    const { operation, keysRotatedAt } = (await admin.getCluster(store)).status;
    expect(operation).toMatchObject({
      type: 'Rotation',
      phase: 'Completed',
      startedAt: keysRotatedAt,
    });
    expect(output).toMatchObject({
      phase: 'Ready',
      operationId: operation?.id,
    });
  },
  'Put a cluster to sleep': async () => {
    expect((await findCluster(store))?.status.phase).toBe('Sleeping');
  },
  'Wake a cluster': async () => {
    expect((await findCluster(store))?.status.phase).toBe('Ready');
  },
  'Delete a cluster': async () => {
    expect(await findCluster(store)).toBeUndefined();
    expect(await findEntity(store)).toBeUndefined();
  },
};

let examples: Record<string, Step>;

// One file, since new templates cost a restart of the backend.
beforeAll(async () => {
  examples = await readExamples('clusters', NAMES);
  const name = '${{ parameters.name }}';
  await registerTemplates({
    ...Object.fromEntries(
      Object.entries(examples).map(([key, step]) => [templateOf(key), step]),
    ),
    move: { ...examples[MOVE], input: { ...examples[MOVE].input, name } },
    describe: {
      action: 'edgeCluster:update',
      input: { name, description: '${{ parameters.description }}' },
    },
    wait: {
      action: 'edgeCluster:wait',
      input: { name, timeout: '${{ parameters.timeout }}' },
    },
  });
});

describe('the documented examples', () => {
  it('are all run here', () => {
    expect(Object.keys(examples).sort()).toEqual(
      [...Object.keys(STORY), MOVE].sort(),
    );
  });

  it.each(Object.keys(STORY))('%s', async description => {
    const task = await runTemplate('admin', templateOf(description), {
      backupId,
    });

    expect(expectCompleted(task).output).toMatchObject({
      entityRef: `resource:default/${examples[description].input.name}`,
    });
    await STORY[description](task);
  });
});

describe('wait, move and update', () => {
  const name = uniqueName();

  it('wait names what held it up when its time runs out, and undoes nothing', async () => {
    await withPodsHeld(name, async () => {
      await createCluster({ name });

      expect(
        await runTemplate('guest', 'wait', { name, timeout: '8s' }),
      ).toMatchObject({
        status: 'failed',
        error: expect.stringMatching(/^Timed out after 8s .*datastore/i),
      });
      expect((await guest.getCluster(name)).status.phase).toBe('Provisioning');
    });
  });

  it('wait returns once the cluster is Ready', async () => {
    const task = expectCompleted(await runTemplate('guest', 'wait', { name }));

    const { id, status } = await guest.getCluster(name);
    expect(status.phase).toBe('Ready');
    expect(task.output).toEqual({
      name,
      id,
      entityRef: `resource:default/${name}`,
      endpoint: status.endpoint,
      phase: 'Ready',
    });
  });

  // This stack has one host, so the example gets only as far as the API's refusal.
  it('the move example names a host that is not on offer, and changes nothing', async () => {
    expect(await runTemplate('admin', 'move', { name })).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('north'),
    });
    expect((await guest.getCluster(name)).status.operation).toBeUndefined();
  });

  it("update changes the guest's own cluster, and returns once that generation is Ready", async () => {
    const generation = (await guest.getCluster(name)).generation + 1;

    expectCompleted(
      await runTemplate('guest', 'describe', { name, description: 'Mine' }),
    );

    expect(await guest.getCluster(name)).toMatchObject({
      description: 'Mine',
      generation,
      status: { phase: 'Ready', observedGeneration: generation },
    });
  });

  it("update refuses the guest another team's cluster", async () => {
    await admin.updateCluster(name, { owner: RETAIL, description: 'Theirs' });

    expect(
      await runTemplate('guest', 'describe', { name, description: 'Mine' }),
    ).toMatchObject({
      status: 'failed',
      error: expect.stringContaining(RETAIL),
    });
    expect((await admin.getCluster(name)).description).toBe('Theirs');
  });
});
