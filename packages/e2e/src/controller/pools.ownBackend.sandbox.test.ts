import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { backUp, expectNothingOn } from '../backups/operations';
import {
  admin,
  bodyOf,
  createCluster,
  deleteCluster,
  eventually,
  findEntity,
  GUESTS,
  hostKubectl,
  kubectlFor,
  request,
  restartBackend,
  startDeleting,
  SYSTEM_NAMESPACE,
  tempPath,
  uniqueName,
  waitForPhase,
} from '../harness';
import { BackendProcess, SPARE_PORT } from '../support/BackendProcess';
import {
  listMembers,
  type Member,
  removePools,
  waitForMembers,
} from '../support/pools';

const POOLED = { distribution: 'kubernetes' } as const;
const config = { edgeCluster: { pools: [{ size: 1, ...POOLED }] } };

let member: Member;
let claimed: Cluster;

const podsOf = (namespace: unknown) =>
  hostKubectl([
    'get',
    'pods',
    `--namespace=${namespace}`,
    '--output=jsonpath={.items[*].metadata.uid}',
  ]);

/** Waits until another member has taken the place of the last. */
async function expectReplaced(): Promise<void> {
  const old = member;
  await eventually(
    async () =>
      expect(
        (await listMembers()).map(each => each.metadata.name),
      ).not.toContain(old.metadata.name),
    { timeoutMs: 120_000 },
  );
  [member] = await waitForMembers(1);
  expect(member.status?.id).not.toBe(old.status?.id);
}

beforeAll(async () => {
  await restartBackend({ config });
  [member] = await waitForMembers(1);
});

afterAll(removePools);

it('shows a member in no list and no catalog', async () => {
  const { name } = member.metadata;
  expect((await admin.listClusters({ q: 'warm-' })).items).toEqual([]);
  const { totalItems } = await admin.listClusters();
  expect((await admin.getFleet()).totalClusters).toBe(totalItems);
  expect(await findEntity(name)).toBeUndefined();
  for (const [method, path, body] of [
    ['GET', ''],
    ['GET', '/pods'],
    ['POST', '/kubeconfigs', {}],
    ['PATCH', '', { owner: GUESTS }],
    ['DELETE', ''],
  ] as const) {
    const answer = await request(
      'admin',
      method,
      `/clusters/${name}${path}`,
      body,
    );
    expect([method, path, answer.status]).toEqual([method, path, 404]);
  }
});

it('gives a member to one of many requests at two backends, as it runs', async () => {
  const pods = await podsOf(member.status?.namespace);
  const second = await BackendProcess.start({
    port: SPARE_PORT,
    config,
    database: { connection: { directory: tempPath('database') } },
  });
  const atSecond = () =>
    second
      .request<Cluster>('POST', '/clusters', {
        name: uniqueName(),
        owner: GUESTS,
        ...POOLED,
      })
      .then(bodyOf);
  const made = await Promise.all([
    atSecond(),
    createCluster(POOLED),
    atSecond(),
    createCluster(POOLED),
  ]).finally(() => second.stop());

  const [winners, others] = [true, false].map(won =>
    made.filter(({ id }) => (id === member.status?.id) === won),
  );
  expect(winners).toHaveLength(1);
  expect(new Set(made.map(({ id }) => id)).size).toBe(4);
  await Promise.all(others.slice(1).map(({ name }) => startDeleting(name)));

  claimed = await waitForPhase(winners[0].name, 'Ready');
  const kubectl = await kubectlFor(claimed.name);
  expect(await kubectl(['get', '--raw=/readyz'])).toBe('ok');
  expect(claimed.status.endpoint).toBe(member.status?.endpoint);
  await waitForPhase(others[0].name, 'Ready');
  await startDeleting(others[0].name);
  await expectReplaced();
  expect(await podsOf(claimed.status.namespace)).toBe(pods);
  expect((await findEntity(claimed.name))?.spec?.owner).toBe(GUESTS);
});

it('gives a member to a request that is sent twice', async () => {
  const body = { name: uniqueName(), owner: GUESTS, ...POOLED };
  const answers = await Promise.all(
    [1, 2].map(() => request('admin', 'POST', '/clusters', body)),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([202, 409]);
  expect((await waitForPhase(body.name, 'Ready')).id).toBe(member.status?.id);
  await startDeleting(body.name);
  await expectReplaced();
});

it('keeps its member from a dry run, a taken name, another shape and a clone', async () => {
  const { id } = await backUp(claimed.name);
  const body = { owner: GUESTS, ...POOLED };
  const answers = [
    await request('admin', 'POST', '/clusters?dryRun=true', {
      ...body,
      name: uniqueName(),
    }),
    await request('admin', 'POST', '/clusters', {
      ...body,
      name: claimed.name,
    }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([202, 409]);
  for (const other of [{ storage: { size: '3Gi' } }, { fromBackup: { id } }]) {
    await deleteCluster((await createCluster({ ...POOLED, ...other })).name);
  }
  await admin.deleteBackup(id);
  const [still] = await waitForMembers(1);
  expect(still.metadata.name).toBe(member.metadata.name);
});

it('deletes a claimed cluster whole, and replaces a member that broke', async () => {
  await startDeleting(claimed.name);
  await hostKubectl([
    'delete',
    'secret/identity',
    `--namespace=${member.status?.namespace}`,
  ]);
  await expectReplaced();
  await expectNothingOn('default', claimed);
});

it('destroys a member whose request never made its cluster', async () => {
  const { metadata, status } = member;
  const claim = { for: 'never-made', at: '2026-01-01T00:00:00Z' };
  await hostKubectl([
    'annotate',
    `edgeclusters.edgecluster.dev/${metadata.name}`,
    `--namespace=${SYSTEM_NAMESPACE}`,
    `edgecluster.dev/claimed=${JSON.stringify(claim)}`,
  ]);
  await expectReplaced();
  await expectNothingOn('default', { name: metadata.name, status } as Cluster);
});
