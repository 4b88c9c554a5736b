// The steps of backups, restores and moves. This tier has no S3 store and runs no datastore pod, so the store here refuses
// every request, a stub of `open` stands for a stored backup, and a test writes the stage that follows a transfer of data.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { eventually } from '../harness';
import {
  type BackupStore,
  Datastore,
  Kinds,
} from '../support/backendInternals';
import { offering, VERSIONS } from './support/PodRunner';
import { patiently, RigCluster } from './support/RigCluster';
import {
  advanceRun,
  createIdentityFiles,
  newBackupId,
  type OpenBackup,
  secretFiles,
  startRun,
  useStepRig,
} from './support/StepRig';

const [NEWER, OLDER] = VERSIONS;
const LONG_AGO = '2020-01-01T00:00:00.000Z';

const refusingStore = createServer((_, response) =>
  response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>'),
);
beforeAll(() => once(refusingStore.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void refusingStore.close());

const rig = useStepRig(() => ({
  distributions: { ...offering(), k3s: {} },
  backups: {
    s3: {
      endpoint: `http://127.0.0.1:${
        (refusingStore.address() as AddressInfo).port
      }`,
      bucket: 'backups',
      accessKeyId: 'test',
      secretAccessKey: 'test',
    },
    keys: [{ id: 'first', secret: 'a backup key that is only for tests' }],
  },
}));
rig.runner.withoutControllers = true;

const containing = (text: string) => expect.stringContaining(text);
const newId = () => randomBytes(6).toString('hex');
const now = () => new Date().toISOString();
const stubOpen = () => jest.spyOn(rig.parts.store as BackupStore, 'open');
const noticesOf = ({ name }: RigCluster) =>
  rig.notifications
    .map(({ payload }) => payload)
    .filter(({ title }) => title.includes(name));
const identityOf = async (cluster: RigCluster) =>
  secretFiles(
    await cluster.get<{ data: Record<string, string> }>(
      Kinds.Secret,
      'identity',
    ),
  );

afterEach(() => jest.restoreAllMocks());

/** Has the store open a backup of the cluster with this id, and gives the backup's id and keys. */
async function storeBackup(clusterId: string, spec: object) {
  const id = newBackupId(clusterId, new Date());
  const identity = await createIdentityFiles(clusterId);
  const backup = {
    summary: { id, clusterId, completedAt: now() },
    contents: { spec, identity, revision: 1, lastingKeys: 0 },
  };
  stubOpen().mockResolvedValue(backup as OpenBackup);
  return { id, identity };
}

function untilStage(
  cluster: RigCluster,
  stage: string | undefined,
): Promise<void> {
  return patiently(async () => {
    await cluster.run();
    const { work, operation } = cluster.status;
    // A failure shows what the operation waits for.
    expect(work?.stage === stage ? stage : operation?.message).toBe(stage);
  });
}

function skipTo(cluster: RigCluster, work: object): Promise<void> {
  return cluster.setStatus({
    work: { ...cluster.status.work, ...work } as never,
  });
}

/** Makes the operation's present wait older than any limit, and runs the steps. */
async function outwait(cluster: RigCluster): Promise<void> {
  const { waits = {} } = cluster.status;
  await cluster.setStatus({
    waits: {
      ...waits,
      OperationDone: { ...waits.OperationDone, since: LONG_AGO },
    },
  });
  await cluster.run();
}

describe('backupSourceStep (BackupOpened)', () => {
  let spec: object;

  const hasNamespace = async ({ namespace }: RigCluster) =>
    Boolean(await rig.admin.get(Kinds.Namespace, { name: namespace }));

  beforeAll(async () => {
    const source = await rig.create({ sleeping: true });
    await source.run();
    ({ spec } = source.object);
  });

  it('gives a recovered cluster the keys in its backup', async () => {
    const { id, identity } = await storeBackup(newId(), spec);
    jest
      .spyOn(rig.parts.store as BackupStore, 'retiredNodes')
      .mockResolvedValue([]);
    jest
      .spyOn(rig.parts.store as BackupStore, 'lastRotation')
      .mockResolvedValue({});
    const cluster = await rig.create({
      fromBackup: { id, keepIdentity: true },
    });

    await cluster.until('IdentityReady');

    expect(cluster.results.BackupOpened).toMatchObject({
      outcome: 'done',
      status: { lastBackup: { id } },
    });
    expect(await identityOf(cluster)).toEqual(identity);
  });

  it('gives a recovered cluster new client keys if those in its backup were rotated out', async () => {
    const { id, identity } = await storeBackup(newId(), spec);
    const store = rig.parts.store as BackupStore;
    jest.spyOn(store, 'retiredNodes').mockResolvedValue([]);
    jest
      .spyOn(store, 'lastRotation')
      .mockResolvedValue({ rotatedAt: LONG_AGO });
    const cluster = await rig.create({
      fromBackup: { id, keepIdentity: true },
    });

    await cluster.until('IdentityReady');

    const own = await identityOf(cluster);
    expect(
      Object.keys(own).filter(file => own[file] === identity[file]),
    ).toEqual([
      'datastore-ca.crt',
      'datastore-ca.key',
      'encryption-key',
      'format-version',
      'server-ca.crt',
      'server-ca.key',
    ]);
    expect(cluster.status.keysRotatedAt).toBe(
      cluster.status.operation?.startedAt,
    );
  });

  it('gives a clone new CAs, but the key that decrypts the data', async () => {
    const { id, identity } = await storeBackup(newId(), spec);
    const cluster = await rig.create({ fromBackup: { id } });

    await cluster.until('IdentityReady');

    const own = await identityOf(cluster);
    expect(
      Object.keys(own).filter(file => own[file] === identity[file]),
    ).toEqual([expect.stringMatching(/encryption/), 'format-version']);
    expect(cluster.status.lastBackup).toBeUndefined();
  });

  it('makes nothing from a backup that is not in the store', async () => {
    stubOpen().mockResolvedValue(undefined);
    const cluster = await rig.create({
      fromBackup: { id: newBackupId(newId(), new Date()) },
    });

    await cluster.until('BackupOpened', {
      outcome: 'stalled',
      reason: 'BackupRefused',
      message: containing('is not in the store'),
    });

    expect(await hasNamespace(cluster)).toBe(false);
  });

  it('waits for a store that refuses it', async () => {
    const cluster = await rig.create({
      fromBackup: { id: newBackupId(newId(), new Date()) },
    });

    await cluster.until('BackupOpened', {
      outcome: 'waiting',
      reason: 'StoreUnavailable',
    });

    expect(await hasNamespace(cluster)).toBe(false);
  });
});

describe('a cluster whose rotated keys are lost', () => {
  const ROTATED_AT = '2099-01-01T00:00:00.000Z';
  const DEVICE = '/registry/minions/till';
  const PASSWORD = '/registry/secrets/kube-system/till.node-password.k3s';
  const DATA = '/registry/configmaps/default/prices';
  let cluster: RigCluster;
  let first: Record<string, string>;
  let keys: string[];

  const store = () => rig.parts.store as BackupStore;
  const under = (prefix: string) => keys.filter(key => key.startsWith(prefix));
  const drop = (gone: string[]) => {
    keys = keys.filter(key => !gone.includes(key));
  };

  /** Stands for the etcd in a datastore's pod or in the restore pod, with `keys` as its data. */
  function stubDatastore(): void {
    keys = [DEVICE, PASSWORD, DATA];
    jest
      .spyOn(Datastore.prototype, 'inspect')
      .mockResolvedValue({ leader: 0 } as never);
    jest.spyOn(Datastore.prototype, 'member').mockResolvedValue({
      status: async () => ({ revision: '1' }),
      alarms: async () => [],
      compact: async () => true,
      folders: () => [],
      snapshot: (read: (bytes: Buffer[]) => unknown) => read([]),
      count: async (prefix: string) => under(prefix).length,
      keys: async (prefix: string) => under(prefix),
      deleteKey: async (key: string) => drop([key]),
      deleteUnder: async (prefix: string) => drop(under(prefix)),
    } as never);
  }

  async function loseKeys(spec?: object): Promise<void> {
    cluster = await rig.create(spec);
    await cluster.until('DatastoreReady');
    first = await identityOf(cluster);
    await cluster.setStatus({ keysRotatedAt: ROTATED_AT });
    await cluster.until('IdentityReady', { reason: 'RotatedKeysLost' });
    stubDatastore();
  }

  /** Restores a backup with the first keys, until its data is ready for servers. `later` is the identity in a later backup. */
  async function restore(later?: object): Promise<void> {
    const { id: clusterId } = cluster.status;
    const { spec } = cluster.object;
    const backupId = newBackupId(clusterId, new Date());
    stubOpen().mockImplementation(
      async id =>
        ({
          summary: { id, clusterId },
          contents: {
            spec,
            identity: id === backupId ? first : later,
            revision: 1,
            lastingKeys: 0,
          },
        } as OpenBackup),
    );
    jest
      .spyOn(store(), 'lastRotation')
      .mockResolvedValue({ rotatedAt: ROTATED_AT, backupId: later && 'later' });
    await cluster.remove(Kinds.Secret, 'identity');
    await cluster.until('IdentityReady', { reason: 'IdentityLost' });
    await cluster.annotate('operation-request', {
      id: newId(),
      type: 'Restore',
      startedAt: now(),
      backupId,
      skipBackup: true,
    });
    await cluster.until('OperationDone', { reason: 'RestorePodStarting' });
    await cluster.setPodStatus('restore', {
      conditions: [{ type: 'Ready', status: 'True' }],
    });
    await untilStage(cluster, 'Stopping');
  }

  const laterIdentity = async () => ({
    ...(await createIdentityFiles(cluster.status.id)),
    'rotated-at': ROTATED_AT,
  });

  it('is backed up with its first identity, and the time of the rotation', async () => {
    await loseKeys();
    stubOpen().mockResolvedValue(undefined);
    const id = newBackupId(cluster.status.id, new Date());
    const save = jest
      .spyOn(store(), 'save')
      .mockResolvedValue({ id, completedAt: now() } as never);

    await cluster.reconcileWith(context =>
      startRun(context, {
        id,
        createdAt: now(),
        reason: 'Scheduled',
        phase: 'Running',
      }),
    );

    await eventually(async () => {
      await cluster.reconcileWith(advanceRun);
      expect(cluster.status.backups?.runs[0].phase).not.toBe('Running');
    });
    expect(cluster.status.backups?.runs[0].message).toBeUndefined();
    expect(save.mock.calls[0][1]).toMatchObject({
      identity: first,
      keysRotatedAt: ROTATED_AT,
    });
  });

  it('gets new keys in a restore if no backup has them, and loses its devices', async () => {
    await loseKeys();

    await restore();

    const own = await identityOf(cluster);
    expect(own['server-ca.key']).toBe(first['server-ca.key']);
    expect(own['client-ca.key']).not.toBe(first['client-ca.key']);
    expect(cluster.status.keysRotatedAt).toBe('2099-01-01T00:00:00.001Z');
    expect(keys).toEqual([DATA]);
  });

  it.each([
    ['kubernetes', 'keeps', [DEVICE, DATA]],
    ['k3s', 'loses', [DATA]],
  ])(
    'gets them from a later backup, and with %s %s the Nodes of devices',
    async (distribution, _, left) => {
      await loseKeys({ distribution });
      const later: Record<string, string> = await laterIdentity();

      await restore(later);

      expect(await identityOf(cluster)).toMatchObject({
        'server-ca.key': first['server-ca.key'],
        'client-ca.key': later['client-ca.key'],
      });
      expect(cluster.status.keysRotatedAt).toBe(ROTATED_AT);
      expect(keys).toEqual(left);
    },
  );
});

describe('backupWaitStep (BackupDone)', () => {
  let cluster: RigCluster;

  const serverImages = async () =>
    JSON.stringify(await cluster.get(Kinds.StatefulSet, 'server'));
  const setRun = (run: object, fields?: object) =>
    cluster.setStatus({
      backups: {
        runs: [
          {
            id: 'run',
            createdAt: now(),
            reason: 'Upgrade',
            phase: 'Running',
            ...run,
          },
        ],
        ...fields,
      },
    });

  beforeAll(async () => {
    cluster = await rig.createWithPods({ version: OLDER });
    await cluster.setStatus({ apiFirstUpAt: now() });
  });

  it('keeps the former version until the backup before an upgrade is done', async () => {
    await cluster.setSpec({ version: NEWER });

    expect((await cluster.run()).BackupDone).toMatchObject({
      reason: 'BackingUp',
      planned: true,
    });
    expect(await serverImages()).toContain(`api:${OLDER}`);
  });

  it('stalls the upgrade if that backup has failed', async () => {
    await setRun({
      phase: 'Failed',
      message: 'The bucket is full.',
      generation: cluster.object.metadata.generation,
    });

    expect((await cluster.run()).BackupDone).toMatchObject({
      outcome: 'stalled',
      reason: 'BackupFailed',
      message: containing('The bucket is full.'),
    });
    expect(await serverImages()).toContain(`api:${OLDER}`);
  });

  it('lets the upgrade begin after the backup', async () => {
    await setRun({ phase: 'Completed' }, { coversUpgradeTo: NEWER });

    await cluster.until('BackupDone');

    expect(await serverImages()).toContain(`api:${NEWER}`);
  });

  it('keeps a cluster awake while its backup runs', async () => {
    await setRun({ reason: 'Scheduled' });
    await cluster.setSpec({ sleeping: true });

    expect((await cluster.run()).BackupDone).toMatchObject({
      reason: 'BackingUp',
      message: containing('Going to sleep'),
    });
    expect(await cluster.replicas('datastore')).toBe(1);
  });

  it('is followed by one notification that backups work again, in place of that of a failure', async () => {
    const backUp = async () => {
      const id = newBackupId(cluster.status.id, new Date());
      await cluster.reconcileWith(context =>
        startRun(context, {
          id,
          createdAt: now(),
          reason: 'Scheduled',
          phase: 'Running',
        }),
      );
      await eventually(async () => {
        await cluster.reconcileWith(advanceRun);
        expect(cluster.status.backups?.runs[0].phase).not.toBe('Running');
      });
    };

    await backUp();
    await storeBackup(cluster.status.id, cluster.object.spec);
    await backUp();
    await backUp();

    const scope = `${cluster.status.id}/backup`;
    expect(noticesOf(cluster)).toMatchObject([
      { title: containing('has failed'), severity: 'high', scope },
      { title: containing('work again'), severity: 'normal', scope },
    ]);
  });
});

describe('operationStep (OperationDone), in a restore', () => {
  let cluster: RigCluster;
  let newClaim: string;

  const claims = async () =>
    (
      await rig.admin.list(Kinds.PersistentVolumeClaim, {
        namespace: cluster.namespace,
      })
    )
      .filter(({ metadata }) => !metadata.deletionTimestamp)
      .map(({ metadata }) => metadata.name);

  /** Asks for a restore, and waits until the backup is being staged. */
  async function restore(): Promise<void> {
    const { id: backupId } = await storeBackup(
      cluster.status.id,
      cluster.object.spec,
    );
    const id = newId();
    newClaim = `data-${id.slice(0, 8)}-datastore-0`;
    await cluster.annotate('operation-request', {
      id,
      type: 'Restore',
      startedAt: now(),
      backupId,
    });
    await eventually(async () => {
      await cluster.run();
      expect(
        (await cluster.get(Kinds.Pod, 'restore'))?.metadata.annotations,
      ).toEqual(expect.objectContaining({ 'edgecluster.dev/operation': id }));
    });
  }

  async function finishBackup(run: object): Promise<void> {
    await skipTo(cluster, { stage: 'Saving', stoppedAt: now() });
    await cluster.until('OperationDone', { reason: 'BackingUp' });
    const id = String(cluster.status.operation?.safetyBackupId);
    await cluster.setStatus({
      backups: {
        runs: [
          {
            id,
            createdAt: now(),
            reason: 'Restore',
            phase: 'Completed',
            ...run,
          },
        ],
      },
    });
  }

  async function expectFormerData(cause: string): Promise<void> {
    await untilStage(cluster, undefined);
    expect(cluster.status.operation).toMatchObject({
      phase: 'Failed',
      message: containing(cause),
    });
    expect(await claims()).toEqual(['data-datastore-0']);
    await cluster.until('ServerReady', { reason: 'PodStarting' });
  }

  beforeAll(async () => {
    cluster = await rig.createWithPods();
  });

  it('stages the backup on a new volume while the pods run on, and gives up if that fails', async () => {
    await restore();

    expect((await claims()).sort()).toEqual(
      [newClaim, 'data-datastore-0'].sort(),
    );
    expect(await cluster.replicas('server')).toBe(1);

    await cluster.setPodStatus('restore', {
      phase: 'Failed',
      message: 'The disk is full.',
    });
    await expectFormerData('The disk is full.');
    expect(noticesOf(cluster)).toMatchObject([
      { title: containing('has failed') },
    ]);
  });

  it('stops the servers for the backup of the present data, and gives up if that fails', async () => {
    await restore();
    await finishBackup({ phase: 'Failed', message: 'The bucket is full.' });

    expect(await cluster.get(Kinds.Pod, 'server-0')).toBeUndefined();
    expect(await cluster.replicas('datastore')).toBe(1);
    await expectFormerData('The bucket is full.');
  });

  it('goes back to the former volume if no server starts on the new one', async () => {
    await restore();
    await finishBackup({});
    await untilStage(cluster, 'Starting');
    await cluster.until('ServerReady', { reason: 'PodStarting' });
    expect(
      JSON.stringify(await cluster.get(Kinds.Pod, 'datastore-0')),
    ).toContain(newClaim);

    await outwait(cluster);

    expect(cluster.status.work?.stage).toBe('Reverting');
    await expectFormerData('keeps its former data');
  });

  it('keeps the gate closed and the former volume until a server answers on the new one', async () => {
    await restore();
    await finishBackup({});
    await untilStage(cluster, 'Starting');
    await cluster.until('ServerReady', { reason: 'PodStarting' });
    expect(await cluster.isClosed()).toBe(true);
    expect(await claims()).toHaveLength(2);

    cluster.allowServers();
    await untilStage(cluster, undefined);

    expect(cluster.status.operation).toMatchObject({
      phase: 'Completed',
      downtimeSeconds: expect.any(Number),
    });
    expect(await cluster.isClosed()).toBe(false);
    expect(await claims()).toEqual([newClaim]);
  });

  afterAll(async () => {
    await cluster.setSpec({ sleeping: true });
    await cluster.run();
  });
});

describe("operationStep (OperationDone), in a move's source", () => {
  let source: RigCluster;
  let copy: RigCluster;

  const copyHas = (type: string, status?: object) =>
    copy.setStatus({
      conditions: [{ ...source.status.conditions[0], type, status: 'True' }],
      ...status,
    });

  async function removeCopy(): Promise<void> {
    const path = rig.second.clusterPath(source.name);
    await rig.admin.patch(path, { metadata: { finalizers: null } });
    await rig.admin.text({ method: 'DELETE', path });
  }

  async function invite(): Promise<void> {
    await source.annotate('operation-request', {
      id: newId(),
      type: 'Move',
      host: 'second',
      startedAt: now(),
    });
    await source.until('OperationDone', { reason: 'TargetPreparing' });
    copy = new RigCluster(
      rig,
      (await rig.second.fetch(source.name))!,
      rig.second,
    );
  }

  async function moveUntilVerifying(): Promise<void> {
    await storeBackup(source.status.id, source.object.spec);
    await invite();
    await copyHas('EndpointReady');
    await untilStage(source, 'Verifying');
  }

  async function expectRollback(cause: string): Promise<void> {
    await untilStage(source, undefined);
    expect(source.status.operation).toMatchObject({
      phase: 'Failed',
      message: containing(cause),
    });
    await source.until('ServerReady', { reason: 'PodStarting' });
    await removeCopy();
  }

  beforeAll(async () => {
    source = await rig.createWithPods();
  });

  it('runs on while the copy has no address, and rolls back if it never gets one', async () => {
    await invite();
    await source.run();

    expect(copy.object.metadata.annotations).toHaveProperty([
      'edgecluster.dev/arriving',
    ]);
    expect(await source.replicas('server')).toBe(1);

    await outwait(source);
    await expectRollback('stays on its host');
  });

  it('rolls back if the snapshot cannot be stored', async () => {
    await invite();
    await copyHas('EndpointReady');

    await expectRollback('Its backup has failed');
  });

  it('rolls back if someone starts its servers after the snapshot', async () => {
    await moveUntilVerifying();
    expect(await source.replicas('server')).toBe(0);

    await source.patch(Kinds.StatefulSet, 'server', { spec: { replicas: 1 } });
    await eventually(async () =>
      expect(
        await rig.parts.objects.get(Kinds.Pod, {
          name: 'server-0',
          namespace: source.namespace,
        }),
      ).toBeDefined(),
    );

    await expectRollback('Someone has started its servers');
  });

  it('opens the copy and hands over the name only once the copy has restored the snapshot', async () => {
    const { nameClaims, host } = rig.parts;
    await nameClaims.claim(source.name, host, {
      uid: source.object.metadata.uid,
      owner: '',
    });
    await moveUntilVerifying();
    await source.until('OperationDone', { reason: 'TargetPreparing' });
    const annotations = async () =>
      (await rig.second.fetch(source.name))?.metadata.annotations;
    expect(await annotations()).toMatchObject({
      'edgecluster.dev/arriving': 'true',
      'edgecluster.dev/origin': containing(
        String(source.status.operation?.backupId),
      ),
    });

    await copyHas('ServerReady', {
      work: { kind: 'arrive', stage: 'Arrived' },
    });
    await untilStage(source, 'Leaving');

    expect(await annotations()).not.toHaveProperty([
      'edgecluster.dev/arriving',
    ]);
    expect((await nameClaims.holder(source.name))?.name).toBe('second');
  });

  it('never rolls back after the switch, and stops a server that someone starts', async () => {
    await source.until('OperationDone', { reason: 'Leaving' });
    await source.patch(Kinds.StatefulSet, 'server', { spec: { replicas: 1 } });

    await outwait(source);

    await eventually(async () => {
      await source.run();
      expect(await source.replicas('server')).toBe(0);
    });
    expect(source.status.work?.stage).toBe('Leaving');
    expect(
      (await rig.parts.host.fetch(source.name))?.metadata.deletionTimestamp,
    ).toBeUndefined();
  });

  it('deletes its own object once the copy has served', async () => {
    await copy.setStatus({
      apiFirstUpAt: now(),
      work: { kind: 'arrive', stage: 'Cleaning' },
    });

    await source.run();

    expect(
      (await rig.parts.host.fetch(source.name))?.metadata.deletionTimestamp,
    ).toBeDefined();
  });

  it('stays stopped, with its data, if the copy goes after the switch', async () => {
    source = await rig.createWithPods();
    await moveUntilVerifying();
    await copyHas('ServerReady', {
      work: { kind: 'arrive', stage: 'Arrived' },
    });
    await untilStage(source, 'Switching');
    await removeCopy();

    await source.until('OperationDone', {
      outcome: 'stalled',
      reason: 'TargetDeleted',
    });
    await source.run();

    expect(source.status.work?.stage).toBe('Switching');
    expect(source.object.metadata.deletionTimestamp).toBeUndefined();
    expect(await source.replicas('server')).toBe(0);
  });
});

describe("operationStep (OperationDone), in a move's copy", () => {
  const request = {
    id: newId(),
    type: 'Move',
    host: 'default',
    startedAt: now(),
  };
  const origin = {
    clusterId: newId(),
    createdAt: LONG_AGO,
    host: 'second',
    uid: 'source',
    request,
  };
  let copy: RigCluster;

  it('gets an address that leads nowhere, and no keys, until there is a snapshot', async () => {
    copy = await rig.create();
    await copy.annotate('origin', origin);
    await copy.annotate('arriving', true);

    await copy.until('EndpointReady');

    expect(copy.results.OperationDone).toMatchObject({
      reason: 'AwaitingSnapshot',
    });
    expect(await copy.isClosed()).toBe(true);
    expect(await copy.get(Kinds.Secret, 'identity')).toBeUndefined();
  });

  it("stages the snapshot with the source's keys", async () => {
    const { id: backupId, identity } = await storeBackup(
      origin.clusterId,
      copy.object.spec,
    );
    await copy.annotate('origin', {
      ...origin,
      request: { ...request, backupId },
    });

    await copy.until('OperationDone', { reason: 'RestorePodStarting' });

    expect(await identityOf(copy)).toEqual(identity);
    expect(await copy.replicas('datastore')).toBeUndefined();
  });

  it('stays closed until the switch, however long its server has been ready', async () => {
    await skipTo(copy, { stage: 'Stopping' });
    await copy.until('ServerReady', { reason: 'PodStarting' });
    await copy.setPodStatus('server-0', {
      conditions: [{ type: 'Ready', status: 'True' }],
    });
    await copy.until('OperationDone', { reason: 'AwaitingSwitch' });

    await outwait(copy);

    expect(copy.status.work?.stage).toBe('Arrived');
    expect(await copy.isClosed()).toBe(true);
  });

  it('keeps the gate closed after the switch while revocations cannot be carried out', async () => {
    await copy.annotate('arriving', null);
    await untilStage(copy, 'Starting');

    expect((await copy.run()).ServerReady).toMatchObject({
      outcome: 'waiting',
    });
    expect(copy.status).toMatchObject({
      isGated: true,
      work: { stage: 'Starting' },
    });
    expect(await copy.isClosed()).toBe(true);
  });

  it('opens the gate once its API answers, and ends the move', async () => {
    copy.allowServers();

    await untilStage(copy, undefined);

    expect(copy.status.operation).toMatchObject({
      phase: 'Completed',
      message: containing('has moved to the host "default"'),
    });
    expect(await copy.isClosed()).toBe(false);
  });
});
