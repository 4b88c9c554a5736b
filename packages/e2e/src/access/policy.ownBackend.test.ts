import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  clientFor,
  createCluster,
  createReadyCluster,
  eventually,
  findCluster,
  findEntity,
  GUESTS,
  request,
  requestBackstage,
  restartBackend,
  RETAIL,
  uniqueName,
  waitForPhase,
  type Caller,
} from '../harness';
import {
  ACCESS,
  configMap,
  HELP_DESK,
  PARKED,
  PARKED_PROFILE,
} from './fixtures';

// The labels that the example backend's policy goes by.
const CONFIDENTIAL = { 'example.com/confidential': 'true' };
const LOCKED = { 'example.com/locked': 'true' };
const RETAINED = { 'example.com/retained': 'true' };
const OWNER = 'retail-member';
const profiles = { parked: PARKED_PROFILE, withdrawn: {} };

const statusOf = async (...call: Parameters<typeof request>) =>
  (await request(...call)).status;
const refusal = (reason: string) => ({
  status: 403,
  body: { error: { message: expect.stringContaining(reason) } },
});

let running: Cluster;

beforeAll(async () => {
  await restartBackend({ config: { edgeCluster: { profiles } } });
  running = await createReadyCluster({
    profile: 'withdrawn',
    owner: RETAIL,
    labels: LOCKED,
    access: ACCESS,
  });
});

describe('a confidential cluster', () => {
  const prefix = uniqueName('paged');
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map(letter =>
    uniqueName(`${prefix}-${letter}`),
  );

  async function walk(as: Caller) {
    const pages = [];
    let cursor: string | undefined;
    do {
      const page = await clientFor(as).listClusters({
        q: prefix,
        limit: 1,
        cursor,
      });
      pages.push([page.items.map(({ name }) => name), page.totalItems]);
      cursor = page.pageInfo.nextCursor;
    } while (cursor);
    return pages;
  }
  const pagesOf = (...names: string[]) =>
    names.map(name => [[name], names.length]);

  beforeAll(() =>
    Promise.all([
      createCluster({ ...PARKED, name: a, owner: RETAIL }),
      createCluster({
        ...PARKED,
        name: b,
        owner: RETAIL,
        labels: CONFIDENTIAL,
      }),
      createCluster({ ...PARKED, name: c, owner: RETAIL }),
      createCluster({
        ...PARKED,
        name: d,
        owner: RETAIL,
        labels: CONFIDENTIAL,
        access: ACCESS,
      }),
    ]),
  );

  it('is missing from the lists, totals and pages of those whom the policy hides it from', async () => {
    expect(await walk('guest')).toEqual(pagesOf(a, c));
    expect(await walk('help-desk-member')).toEqual(pagesOf(a, c, d));
    expect(await walk(OWNER)).toEqual(pagesOf(a, b, c, d));
    expect(await walk('platform-member')).toEqual(pagesOf(a, b, c, d));
  });

  it('cannot be read by name or as an entity', async () => {
    await eventually(async () => expect(await findEntity(b)).toBeDefined());
    const entity = `/catalog/entities/by-name/resource/default/${b}`;
    expect(await request('guest', 'GET', `/clusters/${b}`)).toMatchObject(
      refusal('the permission policy denies edge-cluster.cluster.list'),
    );
    expect(await statusOf('guest', 'GET', `/clusters/${b}/permissions`)).toBe(
      403,
    );
    expect(await request('guest', 'GET', `/clusters/${b}/pods`)).toMatchObject(
      refusal('only its owners,'),
    );
    expect((await requestBackstage('guest', 'GET', entity)).status).toBe(404);
    expect((await requestBackstage(OWNER, 'GET', entity)).status).toBe(200);
  });

  it("is judged by name in Backstage's own permission API", async () => {
    const permission = {
      type: 'resource',
      name: 'edge-cluster.cluster.list',
      attributes: { action: 'read' },
      resourceType: 'edge-cluster',
    };
    const items = [a, b, 'missing'].map(id => ({
      id,
      resourceRef: id,
      permission,
    }));
    expect(
      (
        await requestBackstage('guest', 'POST', '/permission/authorize', {
          items,
        })
      ).body,
    ).toEqual({
      items: [
        { id: a, result: 'ALLOW' },
        { id: b, result: 'DENY' },
        { id: 'missing', result: 'DENY' },
      ],
    });
  });

  it('changes its owner only with rights at both ends', async () => {
    const give = (as: Caller, owner: string) =>
      request(as, 'PATCH', `/clusters/${a}`, { owner });
    expect(await give(OWNER, GUESTS)).toMatchObject(
      refusal(`give "${a}" to ${GUESTS}`),
    );
    expect(await give('guest', GUESTS)).toMatchObject(refusal(`change "${a}"`));
    expect((await findCluster(a))?.owner).toBe(RETAIL);
    expect((await give('retail-north-member', 'retail-north')).status).toBe(
      200,
    );
    expect((await give(OWNER, RETAIL)).status).toBe(403);
  });

  it('is not given to its creator by a repeated create, once it has changed hands', async () => {
    const name = uniqueName();
    const create = () =>
      statusOf(
        'guest',
        'POST',
        '/clusters',
        { ...PARKED, name, owner: GUESTS },
        { 'Idempotency-Key': 'once' },
      );
    expect([await create(), await create()]).toEqual([202, 202]);
    await admin.updateCluster(name, { owner: RETAIL, labels: CONFIDENTIAL });
    expect(await create()).toBe(409);
  });

  it('cannot be changed into one that the policy would not let its owner change', async () => {
    expect(
      await request(OWNER, 'PATCH', `/clusters/${c}`, { labels: LOCKED }),
    ).toMatchObject(refusal('in this way'));
    expect(
      await statusOf(OWNER, 'POST', '/clusters?dryRun=true', {
        name: uniqueName(),
        owner: RETAIL,
        labels: LOCKED,
      }),
    ).toBe(403);
  });
});

it("leaves a locked cluster's owner only the roles that the policy allows, in deployments too", async () => {
  const here = `/clusters/${running.name}`;
  expect(await clientFor(OWNER).getPermissions(running.name)).toEqual({
    inspect: true,
    update: false,
    delete: false,
    join: false,
    deploy: true,
    backup: true,
    restore: false,
    move: false,
    rotate: false,
    listBackups: true,
    deleteBackup: false,
    clone: false,
    kubeconfigs: [{ role: 'edit' }, { role: 'view' }],
    oidc: false,
  });
  const deploy = (content: string) =>
    statusOf(OWNER, 'POST', `${here}/manifests`, { content });
  expect([
    await statusOf(OWNER, 'POST', `${here}/kubeconfigs`, { role: 'admin' }),
    await statusOf(OWNER, 'POST', `${here}/join-tokens`, {}),
    await statusOf(OWNER, 'PATCH', here, { labels: null }),
    await statusOf(OWNER, 'DELETE', here),
    await deploy(configMap('mine', 'kube-system')),
    await deploy(
      '{ apiVersion: v1, kind: Namespace, metadata: { name: mine } }',
    ),
  ]).toEqual([403, 403, 403, 403, 403, 403]);
  expect(await deploy(configMap('mine', 'default'))).toBe(200);
  expect(
    await statusOf('platform-member', 'POST', `${here}/kubeconfigs`, {
      role: 'admin',
    }),
  ).toBe(201);
});

it('lets one who may not delete a cluster put its expiry off, but not bring it nearer', async () => {
  const { name } = await createCluster({
    ...PARKED,
    ...{ owner: RETAIL, labels: RETAINED, ttl: '2d' },
  });
  const patch = (body: object) =>
    request(OWNER, 'PATCH', `/clusters/${name}`, body);

  expect(await patch({ ttl: '1s' })).toMatchObject(
    refusal('deleted by its expiry'),
  );
  expect((await patch({ ttl: '3d' })).status).toBeLessThan(300);
  expect((await patch({ deletionProtection: true })).status).toBeLessThan(300);
  expect(await patch({ deletionProtection: false })).toMatchObject(
    refusal('deleted by its expiry'),
  );
  await admin.updateCluster(name, { deletionProtection: false });
});

it('with requireOwnership off, lets the policy alone decide for users, but not for services', async () => {
  await restartBackend({
    config: { edgeCluster: { profiles, access: { requireOwnership: false } } },
  });
  const { name } = running;
  const path = `/clusters/${name}/kubeconfigs`;
  expect(await statusOf('guest', 'POST', path, { role: 'admin' })).toBe(403);
  expect(await statusOf('guests-ci', 'POST', path, { role: 'view' })).toBe(403);
  const { id } = await clientFor('guest').createKubeconfig(name, {
    role: 'view',
  });

  const isLiveAfter = async (patch: object) => {
    await admin.updateCluster(name, patch);
    await waitForPhase(name, 'Ready');
    return (await admin.listKubeconfigs(name, { q: id })).totalItems === 1;
  };
  expect(await isLiveAfter({ description: 'Nothing to do with access' })).toBe(
    true,
  );
  expect(
    await isLiveAfter({ access: [{ subject: HELP_DESK, role: 'view' }] }),
  ).toBe(false);
});

it('still takes access away in a cluster that is stalled for config that has gone', async () => {
  const { name } = running;
  await restartBackend({
    config: { edgeCluster: { profiles: { parked: PARKED_PROFILE } } },
  });
  await waitForPhase(name, 'Degraded');
  const { id } = await clientFor('help-desk-member').createKubeconfig(name, {});

  expect(
    await statusOf('admin', 'PATCH', `/clusters/${name}`, {
      description: 'Anything else is refused',
    }),
  ).toBe(400);
  await admin.updateCluster(name, { access: null });

  await eventually(async () =>
    expect((await admin.listKubeconfigs(name, { q: id })).items).toEqual([]),
  );
});
