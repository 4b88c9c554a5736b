import { connect } from 'node:net';
import { once } from 'node:events';
import {
  admin,
  createCluster,
  deleteCluster,
  env,
  findCluster,
  GUESTS,
  isOnHost,
  request,
  uniqueName,
  waitUntilGone,
} from '../harness';
import { startPlugin } from './support/testBackend';

const PER_OWNER = 2;
const ROOM_ON_HOST = 5;
const [FIRST, SECOND] = [uniqueName('team'), uniqueName('team')];
const LIGHT = { storage: { ephemeral: true } };

/** Sends all at once, and gives the names of the clusters that the host then has. */
async function createAtOnce(owners: string[]) {
  const names = owners.map(() => uniqueName('quota'));
  const answers = await Promise.all(
    owners.map((owner, index) =>
      request('admin', 'POST', '/clusters', {
        ...LIGHT,
        name: names[index],
        owner,
      }),
    ),
  );
  const stored = await Promise.all(names.map(name => isOnHost(name)));
  expect(answers.map(({ status }) => status)).toEqual(
    stored.map(isStored => (isStored ? 202 : 403)),
  );
  return {
    made: names.filter((_, index) => stored[index]),
    reason: answers.find(({ status }) => status === 403)?.body.error.message,
  };
}

beforeAll(() =>
  startPlugin({
    host: { whenFull: 'wait' },
    limits: {
      maxClustersPerOwner: PER_OWNER,
      maxClustersPerHost: ROOM_ON_HOST,
    },
  }),
);

it('holds the limits on clusters under concurrent creates and changes of owner, and frees a place with its cluster', async () => {
  const ofFirst = await createAtOnce(Array(12).fill(FIRST));
  expect(ofFirst.made).toHaveLength(PER_OWNER);
  expect(ofFirst.reason).toContain(
    `group:default/${FIRST} has reached its limit of 2 clusters`,
  );

  const ofOthers = await createAtOnce(
    Array.from({ length: 12 }, (_, index) => `${FIRST}-${index}`),
  );
  expect(ofOthers.made).toHaveLength(ROOM_ON_HOST - PER_OWNER);
  expect(ofOthers.reason).toContain('The host default has reached its limit');

  const all = [...ofFirst.made, ...ofOthers.made];
  const answers = await Promise.all(
    all.map(name =>
      request('admin', 'PATCH', `/clusters/${name}`, { owner: SECOND }),
    ),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([
    200, 200, 403, 403, 403,
  ]);
  const { items } = await admin.listClusters({ owner: SECOND });
  expect(items).toHaveLength(PER_OWNER);

  await deleteCluster(items[0].name);
  const dryRun = { ...LIGHT, name: uniqueName(), owner: SECOND };
  expect(
    (await request('admin', 'POST', '/clusters?dryRun=true', dryRun)).status,
  ).toBe(202);
  expect((await createAtOnce([SECOND, SECOND])).made).toHaveLength(1);
  await Promise.all(ofOthers.made.map(deleteCluster));
});

it('deletes a protected cluster only once the protection is lifted', async () => {
  const { name } = await createCluster({
    ...LIGHT,
    owner: uniqueName('team'),
    deletionProtection: true,
  });
  for (const query of ['', '?dryRun=true']) {
    expect(
      await request('admin', 'DELETE', `/clusters/${name}${query}`),
    ).toMatchObject({
      status: 409,
      body: {
        error: { message: expect.stringContaining('deletionProtection') },
      },
    });
  }
  expect((await findCluster(name))?.status.phase).not.toBe('Deleting');

  await admin.updateCluster(name, { deletionProtection: false });
  await admin.deleteCluster(name);
  await waitUntilGone(name);
});

it('refuses a body for its size before it has been sent', async () => {
  const { hostname, port } = new URL(env.backendUrl);
  const socket = connect(Number(port), hostname);
  socket.write(
    [
      'POST /api/edge-cluster/v1/clusters HTTP/1.1',
      `Host: ${hostname}`,
      `Authorization: Bearer ${env.serviceToken}`,
      'Content-Length: 1000000000',
      '\r\n',
    ].join('\r\n'),
  );
  const [answer] = await once(socket, 'data');
  socket.destroy();
  expect(String(answer)).toMatch(/^HTTP\/1.1 413 /);
});

it('names the limit that a body is over', async () => {
  const create = (body: unknown) => request('admin', 'POST', '/clusters', body);
  expect(
    await create({ owner: GUESTS, description: 'x'.repeat(200_000) }),
  ).toMatchObject({
    status: 413,
    body: { error: { message: expect.stringContaining('at most 100 KiB') } },
  });
  expect(
    await create(`${'['.repeat(40_000)}${']'.repeat(40_000)}`),
  ).toMatchObject({
    status: 400,
    body: {
      error: { message: expect.stringContaining('nested over 32 deep') },
    },
  });
});
