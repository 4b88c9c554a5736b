// Requests as people and their scripts write them: with a reused key, a mistyped group, or a duration in words.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  type Caller,
  createReadyCluster,
  eventually,
  guest,
  hostKubectl,
  isOnHost,
  request,
  SYSTEM_NAMESPACE,
  uniqueName,
} from '../harness';
import { BackupStore } from '../support/backendInternals';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { newBackupId, type OpenBackup } from './support/StepRig';
import { startPlugin } from './support/testBackend';

const parked = { owner: 'guests', sleeping: true };
const REUSED = {
  status: 409,
  body: {
    error: { message: expect.stringContaining('used for another request') },
  },
};

usePodRunner();

// This tier has no S3 store, so every backup and restore fails after it has been accepted.
const store = createServer((_, response) => response.writeHead(403).end());
afterAll(() => void store.close());
afterEach(() => jest.restoreAllMocks());

beforeAll(async () => {
  await once(store.listen(0, '127.0.0.1'), 'listening');
  await putNode('node');
  await startPlugin({
    distributions: offering(),
    host: { tenantRoute: 'portForward' },
    backups: {
      s3: {
        endpoint: `http://127.0.0.1:${(store.address() as AddressInfo).port}`,
        bucket: 'backups',
        accessKeyId: 'test',
        secretAccessKey: 'test',
      },
      keys: [{ id: 'first', secret: 'a backup key that is only for tests' }],
    },
  });
});

describe('an Idempotency-Key', () => {
  const post = (
    key: string,
    path: string,
    body?: object,
    caller: Caller = 'guest',
  ) => request<Cluster>(caller, 'POST', path, body, { 'Idempotency-Key': key });

  it('repeats a create, and refuses another', async () => {
    const [name, other] = [uniqueName(), uniqueName()];
    const body = { ...parked, name, ttl: '1h', labels: { a: '1', b: '2' } };
    const { id } = (await post(name, '/clusters', body)).body;
    await guest.updateCluster(name, { description: 'Changed since' });

    expect(
      await post(name, '/clusters', { ...body, labels: { b: '2', a: '1' } }),
    ).toMatchObject({ status: 202, body: { id } });
    expect(
      await post(name, '/clusters', { ...body, labels: { a: '2' } }),
    ).toMatchObject(REUSED);
    expect(
      await post(name, '/clusters', { ...body, name: other }),
    ).toMatchObject(REUSED);
    expect(await isOnHost(other)).toBe(false);
    expect(
      (await post(name, '/clusters', { ...body, name: other }, 'admin')).status,
    ).toBe(202);
  });

  it('lets only one of two different creates through when they race', async () => {
    const name = uniqueName();
    const answers = await Promise.all(
      ['a', 'b'].map(description =>
        post(name, '/clusters', { ...parked, name, description }),
      ),
    );
    expect(answers.sort((a, b) => a.status - b.status)).toMatchObject([
      { status: 202 },
      REUSED,
    ]);
  });

  it('repeats a backup or a restore, and refuses any other request', async () => {
    const cluster = await createReadyCluster({ distribution: 'kubernetes' });
    const path = `/clusters/${cluster.name}`;
    const [backupId, otherId] = [0, 1].map(() =>
      newBackupId(cluster.id, new Date()),
    );

    const backup = await post('backup', `${path}/backups`);
    expect(await post('backup', `${path}/backups`)).toMatchObject({
      status: 202,
      body: { id: backup.body.id },
    });
    expect(await post('backup', `${path}/restore`, { backupId })).toMatchObject(
      REUSED,
    );

    jest.spyOn(BackupStore.prototype, 'open').mockResolvedValue({
      contents: { spec: cluster, identity: {} },
      summary: { clusterId: cluster.id },
      snapshot: () => [],
    } as unknown as OpenBackup);
    const restore = await post('restore', `${path}/restore`, { backupId });
    expect(restore.status).toBe(202);
    expect(
      await post('restore', `${path}/restore`, { backupId }),
    ).toMatchObject({
      status: 202,
      body: {
        status: { operation: { id: restore.body.status.operation?.id } },
      },
    });
    for (const [route, body] of [
      ['restore', { backupId: otherId }],
      ['restore?skipBackup=true', { backupId }],
      ['move', { host: 'other' }],
      ['backups', undefined],
    ] as const) {
      expect(await post('restore', `${path}/${route}`, body)).toMatchObject(
        REUSED,
      );
    }
  });

  it('repeats a create of release 0.1.0', async () => {
    const name = uniqueName();
    const { id } = await guest.createCluster({ ...parked, name });
    await hostKubectl([
      'annotate',
      `edgecluster/${name}`,
      `--namespace=${SYSTEM_NAMESPACE}`,
      // What that release stored for the user guest and the key "old".
      'edgecluster.dev/create-request=5f62e9390b3e66057ef4',
    ]);
    expect(await post('old', '/clusters', { ...parked, name })).toMatchObject({
      status: 202,
      body: { id },
    });
  });
});

describe('a name that the catalog lacks', () => {
  const lacks = (field: string, what: string) => ({
    field,
    message: `The catalog has no ${what}. Check the spelling.`,
  });

  it('gets a warning in each answer to a request that has it', async () => {
    const name = uniqueName();
    const access = ['retail', 'user:gust', 'other/retail'].map(subject => ({
      subject,
      role: 'view' as const,
    }));
    const body = { ...parked, name, owner: 'retial', system: 'tils', access };
    const ofAccess = [
      lacks('access.1.subject', 'user "gust"'),
      lacks('access.2.subject', 'group "other/retail"'),
    ];
    const all = [
      lacks('owner', 'group "retial"'),
      lacks('system', 'system "tils"'),
      ...ofAccess,
    ];

    expect(
      (await admin.createCluster(body, { dryRun: true })).warnings,
    ).toEqual(all);
    expect((await admin.createCluster(body)).warnings).toEqual(all);
    expect((await admin.putCluster(name, body)).warnings).toEqual(all);
    expect((await admin.updateCluster(name, { access })).warnings).toEqual(
      ofAccess,
    );
    expect(
      await admin.updateCluster(name, { owner: 'retail' }),
    ).not.toHaveProperty('warnings');
    expect(await admin.getCluster(name)).not.toHaveProperty('warnings');
  });

  it('does not stop a write while the catalog fails or hangs', async () => {
    const lookUp = jest.spyOn(
      Object.getPrototypeOf(catalogServiceMock()),
      'getEntitiesByRefs',
    );
    const warnings = [
      { field: 'owner', message: expect.stringContaining('did not answer') },
    ];
    const name = uniqueName();

    lookUp.mockRejectedValue(new Error('The catalog is down'));
    expect(await admin.putCluster(name, parked)).toMatchObject({
      created: true,
      warnings,
    });
    lookUp.mockReturnValue(new Promise(() => {}));
    expect(await admin.updateCluster(name, { owner: 'retail' })).toMatchObject({
      generation: 2,
      warnings,
    });
  });
});

it('takes a ttl in words, and names the units for one that it cannot read', async () => {
  const body = { ...parked, name: uniqueName() };
  const { expiresAt } = await guest.createCluster(
    { ...body, ttl: '1.5 Hours' },
    { dryRun: true },
  );
  expect((Date.parse(expiresAt!) - Date.now()) / 3_600_000).toBeCloseTo(1.5, 1);
  await expect(
    guest.createCluster({ ...body, ttl: '1 month' }),
  ).rejects.toMatchObject({
    cause: {
      message: expect.stringContaining(
        'w, d, h, m and s, largest first, such as 30m',
      ),
    },
  });
});

it('stores a schedule as it was typed, and plans the next backup in its zone', async () => {
  const schedule = 'CRON_TZ=Asia/Kolkata @daily';
  const { name } = await createReadyCluster({
    distribution: 'kubernetes',
    backup: { schedule },
  });
  await eventually(async () =>
    expect(await guest.getCluster(name)).toMatchObject({
      backup: { schedule },
      status: { nextBackupAt: expect.stringContaining('T18:30:00') },
    }),
  );
});
