import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { parse } from 'yaml';
import {
  admin,
  bodyOf,
  type Caller,
  clientFor,
  createCluster,
  createReadyCluster,
  eventually,
  findCluster,
  type Kubectl,
  kubectlFor,
  request,
  requestBackstage,
  RETAIL,
  runTemplate,
  startTemplate,
  uniqueName,
} from '../harness';
import { backUp } from '../backups/operations';
import { registerTemplates } from '../templates/customTemplates';
import {
  ACCESS,
  auditLines,
  configMap,
  PARKED,
  PARKED_PROFILE,
  readBackendLog,
} from './fixtures';

// The cluster belongs to retail, and has the viewer and the editor on its access list.
const CALLERS = {
  nobody: 'anonymous',
  stranger: 'guest',
  otherService: 'guests-ci',
  viewer: 'help-desk-member',
  editor: 'contractor',
  owner: 'retail-member',
  childGroup: 'retail-north-member',
  ownService: 'retail-ci',
  admin: 'platform-member',
} satisfies Record<string, Caller>;
type Who = keyof typeof CALLERS;

const MANAGERS: Who[] = ['owner', 'childGroup', 'ownService', 'admin'];
const EDITORS: Who[] = [...MANAGERS, 'editor'];
const VIEWERS: Who[] = [...EDITORS, 'viewer'];
const NODE_VIEWERS: Who[] = [...MANAGERS, 'viewer'];
const SIGNED_IN: Who[] = [...VIEWERS, 'stranger', 'otherService'];

const name = uniqueName('matrix');
const parked = uniqueName('parked');
const here = `/clusters/${name}`;
const CHART = {
  repository: 'sandbox',
  chart: 'hello',
  values: { replicas: 0 },
};
let kubectl: Kubectl;
let standingRelease: string;
let standingInventory: string;
let standingBackup: string;

/** What a call acts on, and how to tell from the resulting state whether it did. */
interface Effect {
  prepare(): Promise<string>;
  hasHappened(target: string): Promise<boolean>;
}

const newName = async () => `t${randomBytes(4).toString('hex')}`;
const exists = async (object: string) =>
  (await kubectl(['get', object, '--namespace=shop', '--ignore-not-found'])) !==
  '';
const releasePhase = async (release: string) =>
  (
    await request<{ phase?: string }>(
      'admin',
      'GET',
      `${here}/releases/shop/${release}`,
    )
  ).body.phase;
const kubeconfigIds = async () =>
  (await admin.listKubeconfigs(name)).items.map(({ id }) => id);
const tokenIds = async () =>
  (await admin.listJoinTokens(name)).items.map(({ id }) => id);
const backupIds = () =>
  eventually(async () => {
    const { items } = await admin.listBackups({ cluster: name });
    expect(items.filter(({ phase }) => phase !== 'Completed')).toEqual([]);
    return items.map(({ id }) => id);
  });

async function installRelease(): Promise<string> {
  const release = await newName();
  await admin.installRelease(name, { namespace: 'shop', name: release }, CHART);
  await eventually(async () =>
    expect(await releasePhase(release)).toBe('Deployed'),
  );
  return release;
}

const CREATED: Effect = {
  prepare: async () => uniqueName('made'),
  hasHappened: async target => (await findCluster(target)) !== undefined,
};
const UPDATED: Effect = {
  prepare: newName,
  hasHappened: async target =>
    (await findCluster(name))?.description === target,
};
const DELETED: Effect = {
  prepare: async () =>
    (await createCluster({ ...PARKED, owner: RETAIL, access: ACCESS })).name,
  hasHappened: async target =>
    ((await findCluster(target))?.status.phase ?? 'Deleting') === 'Deleting',
};
const APPLIED: Effect = {
  prepare: newName,
  hasHappened: target => exists(`configmap/${target}`),
};
const PRUNED: Effect = {
  async prepare() {
    const inventory = await newName();
    await admin.applyManifests(name, {
      content: configMap(inventory),
      inventory,
    });
    return inventory;
  },
  hasHappened: async target => !(await APPLIED.hasHappened(target)),
};
const INSTALLED: Effect = {
  prepare: newName,
  hasHappened: async target =>
    (await releasePhase(target)) !== undefined &&
    eventually(async () => {
      expect(await releasePhase(target)).toBe('Deployed');
      return exists(`configmap/${target}`);
    }),
};
const KUBECONFIG_REVOKED: Effect = {
  prepare: async () => (await admin.createKubeconfig(name, {})).id,
  hasHappened: async id => !(await kubeconfigIds()).includes(id),
};
const oneMore = (ids: () => Promise<string[]>): Effect => ({
  prepare: async () => String((await ids()).length),
  hasHappened: async before => (await ids()).length > Number(before),
});

interface Row {
  may: Who[];
  effect?: Effect;
}

interface RouteRow extends Row {
  status: number;
  call(target: string): [method: string, path: string, body?: object];
}

const read = (path: string, may: Who[]): RouteRow => ({
  may,
  status: 200,
  call: () => ['GET', path],
});

const ROUTES: Record<string, RouteRow> = {
  getOptions: read('/options', SIGNED_IN),
  listClusters: read('/clusters', SIGNED_IN),
  getFleet: read('/fleet', SIGNED_IN),
  checkHost: read('/hosts/default/checks', ['admin']),
  listFleetNodes: read('/nodes', SIGNED_IN),
  countNodes: read(`/node-counts?clusters=${name}`, SIGNED_IN),
  getCluster: read(here, SIGNED_IN),
  getPermissions: read(`${here}/permissions`, SIGNED_IN),
  listNodes: read(`${here}/nodes`, NODE_VIEWERS),
  // There is no node, which only those who may see nodes are told.
  getNode: { ...read(`${here}/nodes/none`, NODE_VIEWERS), status: 404 },
  getCapacity: read(`${here}/capacity`, NODE_VIEWERS),
  listPods: read(`${here}/pods`, VIEWERS),
  getPod: read(`${here}/pods/shop/idle`, VIEWERS),
  // Without a node, its container has not started.
  readLog: { ...read(`${here}/pods/shop/idle/logs`, VIEWERS), status: 409 },
  listServices: read(`${here}/services`, VIEWERS),
  listUrls: read(`${here}/urls`, VIEWERS),
  listFleetUrls: read('/urls', SIGNED_IN),
  listEvents: read(`${here}/events`, VIEWERS),
  listKubeconfigs: read(`${here}/kubeconfigs`, VIEWERS),
  getOidcKubeconfig: read(`${here}/oidc-kubeconfig`, VIEWERS),
  listJoinTokens: read(`${here}/join-tokens`, MANAGERS),
  listEnrolments: read(`${here}/enrolments`, MANAGERS),
  listReleases: read(`${here}/releases`, VIEWERS),
  getRelease: {
    may: VIEWERS,
    status: 200,
    call: () => ['GET', `${here}/releases/shop/${standingRelease}`],
  },
  createCluster: {
    may: MANAGERS,
    status: 202,
    effect: CREATED,
    call: target => [
      'POST',
      '/clusters',
      { name: target, owner: RETAIL, ...PARKED },
    ],
  },
  putCluster: {
    may: MANAGERS,
    status: 200,
    effect: UPDATED,
    call: description => ['PUT', here, { owner: RETAIL, description }],
  },
  updateCluster: {
    may: MANAGERS,
    status: 200,
    effect: UPDATED,
    call: description => ['PATCH', here, { description }],
  },
  deleteCluster: {
    may: MANAGERS,
    status: 202,
    effect: DELETED,
    call: target => ['DELETE', `/clusters/${target}`],
  },
  createKubeconfig: {
    may: VIEWERS,
    status: 201,
    effect: oneMore(kubeconfigIds),
    call: () => ['POST', `${here}/kubeconfigs`, {}],
  },
  revokeKubeconfig: {
    may: MANAGERS,
    status: 204,
    effect: KUBECONFIG_REVOKED,
    call: id => ['DELETE', `${here}/kubeconfigs/${id}`],
  },
  createJoinToken: {
    may: MANAGERS,
    status: 201,
    effect: oneMore(tokenIds),
    call: () => ['POST', `${here}/join-tokens`, {}],
  },
  revokeJoinToken: {
    may: MANAGERS,
    status: 204,
    effect: {
      prepare: async () => (await admin.createJoinToken(name, {})).id,
      hasHappened: async id => !(await tokenIds()).includes(id),
    },
    call: id => ['DELETE', `${here}/join-tokens/${id}`],
  },
  // No device waits, which only those who may decide on one are told.
  approveEnrolment: {
    may: MANAGERS,
    status: 404,
    call: () => ['POST', `${here}/enrolments/none/approve`],
  },
  rejectEnrolment: {
    may: MANAGERS,
    status: 404,
    call: () => ['POST', `${here}/enrolments/none/reject`],
  },
  // A retirement restarts the server. There is no node, which only those who may retire one are told.
  retireNode: {
    may: MANAGERS,
    status: 404,
    call: () => ['DELETE', `${here}/nodes/none`],
  },
  uncordonNode: {
    may: MANAGERS,
    status: 404,
    call: () => ['POST', `${here}/nodes/none/uncordon`],
  },
  upgradeNode: {
    may: MANAGERS,
    status: 404,
    call: () => ['POST', `${here}/nodes/none/upgrade`],
  },
  getNodeUpgrade: {
    ...read(`${here}/nodes/none/upgrade`, NODE_VIEWERS),
    status: 404,
  },
  cancelNodeUpgrade: {
    may: MANAGERS,
    status: 404,
    call: () => ['DELETE', `${here}/nodes/none/upgrade`],
  },
  listCredentials: read('/credentials?subject=contractor', ['admin']),
  revokeCredentials: {
    may: ['admin'],
    status: 200,
    effect: {
      ...KUBECONFIG_REVOKED,
      prepare: async () =>
        (await clientFor('contractor').createKubeconfig(name, {})).id,
    },
    call: () => ['DELETE', '/credentials?subject=contractor'],
  },
  listDeletedClusters: read('/deleted-clusters', SIGNED_IN),
  listInventories: read(`${here}/inventories`, VIEWERS),
  getInventory: {
    may: VIEWERS,
    status: 200,
    call: () => ['GET', `${here}/inventories/${standingInventory}`],
  },
  deleteInventory: {
    may: EDITORS,
    status: 200,
    effect: PRUNED,
    call: target => ['DELETE', `${here}/inventories/${target}`],
  },
  applyManifests: {
    may: EDITORS,
    status: 200,
    effect: APPLIED,
    call: target => [
      'POST',
      `${here}/manifests`,
      { content: configMap(target) },
    ],
  },
  installRelease: {
    may: EDITORS,
    status: 202,
    effect: INSTALLED,
    call: release => ['PUT', `${here}/releases/shop/${release}`, CHART],
  },
  uninstallRelease: {
    may: EDITORS,
    status: 202,
    effect: {
      prepare: installRelease,
      hasHappened: async release =>
        (await releasePhase(release)) !== 'Deployed' &&
        eventually(async () => {
          expect(await releasePhase(release)).toBeUndefined();
          return !(await exists(`configmap/${release}`));
        }),
    },
    call: release => ['DELETE', `${here}/releases/shop/${release}`],
  },
  listBackups: read('/backups', SIGNED_IN),
  getBackup: {
    may: MANAGERS,
    status: 200,
    call: () => ['GET', `/backups/${standingBackup}`],
  },
  createBackup: {
    may: MANAGERS,
    status: 202,
    effect: oneMore(backupIds),
    call: () => ['POST', `${here}/backups`],
  },
  deleteBackup: {
    may: MANAGERS,
    status: 200,
    effect: {
      prepare: async () => (await backUp(name)).id,
      hasHappened: async id => !(await backupIds()).includes(id),
    },
    call: id => ['DELETE', `/backups/${id}`],
  },
  restoreCluster: {
    may: MANAGERS,
    status: 202,
    call: () => [
      'POST',
      `${here}/restore?dryRun=true`,
      { backupId: standingBackup },
    ],
  },
  // There is no other host, which only those who may move it are told.
  moveCluster: {
    may: MANAGERS,
    status: 400,
    call: () => ['POST', `${here}/move`, { host: 'default' }],
  },
  rotateKeys: {
    may: MANAGERS,
    status: 202,
    call: () => ['POST', `${here}/rotate-keys?dryRun=true&acceptLoss=true`],
  },
  revokeAllKubeconfigs: {
    may: MANAGERS,
    status: 200,
    effect: KUBECONFIG_REVOKED,
    call: () => ['DELETE', `${here}/kubeconfigs`],
  },
};

const TARGET = '${{ parameters.target }}';

interface ActionRow extends Row {
  input: object;
  /** For an action too slow to run for each caller: the error of those who get past the permission. */
  stopsAt?: string;
}

const ACTIONS: Record<string, ActionRow> = {
  'edgeCluster:create': {
    may: MANAGERS,
    effect: CREATED,
    input: { name: TARGET, owner: RETAIL, ...PARKED, wait: false },
  },
  'edgeCluster:update': {
    may: MANAGERS,
    effect: UPDATED,
    input: { name, description: TARGET },
  },
  'edgeCluster:delete': {
    may: MANAGERS,
    effect: DELETED,
    input: { name: TARGET, wait: false },
  },
  'edgeCluster:wait': { may: SIGNED_IN, input: { name } },
  'edgeCluster:kubeconfig': {
    may: VIEWERS,
    effect: oneMore(kubeconfigIds),
    input: { name },
  },
  'edgeCluster:apply': {
    may: EDITORS,
    effect: APPLIED,
    input: { name, content: configMap(TARGET) },
  },
  'edgeCluster:helmInstall': {
    may: EDITORS,
    effect: INSTALLED,
    input: { name, release: TARGET, namespace: 'shop', ...CHART },
  },
  'edgeCluster:upgradeDevice': {
    may: MANAGERS,
    input: { name, node: 'none' },
    stopsAt: 'has no node "none"',
  },
  'edgeCluster:backup': {
    may: MANAGERS,
    effect: oneMore(backupIds),
    input: { name },
  },
  'edgeCluster:restore': {
    may: MANAGERS,
    input: { name, backupId: '3f2a9c81d4e7-20270131030000-a1b2c3' },
    stopsAt: 'is not one of the backups of',
  },
  'edgeCluster:move': {
    may: MANAGERS,
    input: { name, host: 'default' },
    stopsAt: 'is on "default" already',
  },
  'edgeCluster:rotateKeys': {
    may: MANAGERS,
    input: { name: parked },
    stopsAt: 'has not come up yet',
  },
};

const templateOf = (action: string) => action.replace(':', '-').toLowerCase();

/** Makes one call as each caller, and gives each cell: what it answered, and whether the state changed. */
async function tryAll(
  { effect }: Row,
  attempt: (as: Caller, target: string) => Promise<unknown>,
) {
  const cells: Record<string, object> = {};
  let target: string | undefined;
  for (const [who, as] of Object.entries(CALLERS)) {
    target ??= (await effect?.prepare()) ?? '';
    const answer = await attempt(as, target);
    const changed = await effect?.hasHappened(target);
    cells[who] = { answer, changed };
    target = changed ? undefined : target;
  }
  return cells;
}

function expectedCells(
  { may, effect }: Row,
  success: unknown,
  refusal: unknown,
) {
  return Object.fromEntries(
    (Object.keys(CALLERS) as Who[]).map(who => {
      const otherwise = who === 'nobody' ? 401 : refusal;
      const isAllowed = may.includes(who);
      return [
        who,
        {
          answer: isAllowed ? success : otherwise,
          changed: effect && isAllowed,
        },
      ];
    }),
  );
}

function expectAudited(
  route: string,
  cluster: string | undefined,
  as: Caller,
  status: number,
) {
  const eventId = route.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`);
  const outcome = `status="${status >= 400 ? 'failed' : 'succeeded'}"`;
  const actor = `"actorId":"${as.endsWith('-ci') ? as : `user:default/${as}`}"`;
  return eventually(
    () =>
      expect(
        auditLines(eventId, cluster).filter(
          line => line.includes(outcome) && line.includes(actor),
        ),
      ).toHaveLength(1),
    { timeoutMs: 10_000, intervalMs: 20 },
  );
}

beforeAll(async () => {
  const steps = Object.entries(ACTIONS).map(([action, { input }]) => [
    templateOf(action),
    { action, input },
  ]);
  // Nobody signs in there, so the issuer need not exist.
  const oidc = { issuerUrl: 'https://127.0.0.1:1', clientId: 'matrix' };
  await registerTemplates(
    Object.fromEntries(steps),
    {},
    {
      edgeCluster: {
        profiles: { parked: PARKED_PROFILE, 'with-oidc': { oidc } },
      },
    },
  );
  await createReadyCluster({
    name,
    owner: RETAIL,
    access: ACCESS,
    distribution: 'kubernetes',
    profile: 'with-oidc',
  });
  await createCluster({
    ...PARKED,
    name: parked,
    owner: RETAIL,
    access: ACCESS,
  });
  standingInventory = await PRUNED.prepare();
  standingRelease = await installRelease();
  kubectl = await kubectlFor(name);
  await eventually(() =>
    kubectl(['run', 'idle', '--image=none', '--namespace=shop']),
  );
  standingBackup = (await backUp(name)).id;
});

// Some rows revoke every kubeconfig.
beforeEach(async () => {
  kubectl = await kubectlFor(name);
});

it('has a row for every route and every action', async () => {
  const { paths } = parse(
    readFileSync(join(repoRoot(), 'docs/openapi.yaml'), 'utf8'),
  );
  const routes = Object.values<Record<string, { operationId: string }>>(paths)
    .flatMap(methods => Object.values(methods))
    .map(({ operationId }) => operationId);
  const actions = bodyOf(
    await requestBackstage<Array<{ id: string }>>(
      'admin',
      'GET',
      '/scaffolder/v2/actions',
    ),
  )
    .map(({ id }) => id)
    .filter(id => id.startsWith('edgeCluster:'));

  expect(Object.keys(ROUTES).sort()).toEqual(routes.sort());
  expect(Object.keys(ACTIONS).sort()).toEqual(actions.sort());
});

it.each(Object.entries(ROUTES))('the route %s', async (id, row) => {
  const unaudited: string[] = [];
  const cells = await tryAll(row, async (as, target) => {
    const [method, path, body] = row.call(target);
    const { status } = await request(as, method, path, body);
    if (status === 403 || (method !== 'GET' && status !== 401)) {
      const cluster =
        /^\/clusters(?:$|\/)/.test(path) && !path.startsWith(here)
          ? target
          : name;
      await expectAudited(
        id,
        /^\/(hosts|credentials)/.test(path) ? undefined : cluster,
        as,
        status,
      ).catch(() => unaudited.push(as));
    }
    return status;
  });

  expect(cells).toEqual(expectedCells(row, row.status, 403));
  expect(unaudited).toEqual([]);
});

it('lists backups only to those who may read them', async () => {
  const cells = await tryAll({ may: MANAGERS }, async as => {
    const { status, body } = await request<{ items: Array<{ id: string }> }>(
      as,
      'GET',
      '/backups',
    );
    return status === 200
      ? body.items.some(({ id }) => id === standingBackup)
      : status;
  });

  expect(cells).toEqual(expectedCells({ may: MANAGERS }, true, false));
});

it('counts nodes only for those who may see them, and audits none that it leaves out', async () => {
  const row = { may: NODE_VIEWERS };
  // The count is missing until the controller has listed the nodes.
  await eventually(
    async () => {
      const cells = await tryAll(row, async as => {
        const { status, body } = await request<{ clusters: object }>(
          as,
          'GET',
          `/node-counts?clusters=${name}`,
        );
        return status === 200 ? name in body.clusters : status;
      });
      expect(cells).toEqual(expectedCells(row, true, false));
    },
    { timeoutMs: 30_000 },
  );
  expect(readBackendLog()).not.toContain(' edge-cluster.count-nodes ');
});

it.each(['', '/logs'])(
  "keeps an editor from another namespace's pod%s",
  async rest => {
    expect(
      await request(
        CALLERS.editor,
        'GET',
        `${here}/pods/kube-system/idle${rest}`,
      ),
    ).toMatchObject({
      status: 403,
      body: {
        error: {
          message: expect.stringContaining('the namespace kube-system'),
        },
      },
    });
  },
);

it.each(Object.entries(ACTIONS))('the action %s', async (action, row) => {
  const cells = await tryAll(row, async (as, target) => {
    if (as === 'anonymous') {
      return startTemplate(as, templateOf(action), { target }).catch(error =>
        Number(/answered (\d+)/.exec(error.message)?.[1]),
      );
    }
    const task = await runTemplate(as, templateOf(action), { target });
    if (row.stopsAt && task.error?.includes(row.stopsAt)) {
      return row.stopsAt;
    }
    return task.error?.includes(`${as} may not `)
      ? 'refused'
      : task.error ?? task.status;
  });

  expect(cells).toEqual(
    expectedCells(row, row.stopsAt ?? 'completed', 'refused'),
  );
});
