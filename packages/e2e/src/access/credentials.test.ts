import { join } from 'node:path';
import type { KubeconfigRequest } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { parse } from 'yaml';
import {
  admin,
  clientFor,
  createReadyCluster,
  env,
  eventually,
  fetchAs,
  GUESTS,
  hostKubectl,
  kubectlFor,
  kubectlWith,
  request,
  RETAIL,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
  writeTempFile,
  type Caller,
  type Kubectl,
  slowStoryOn,
} from '../harness';
import { run } from '../harness/run';
import {
  ACCESS,
  auditLines,
  configMap,
  CONTRACTOR,
  HELP_DESK,
} from './fixtures';

const OWNER = 'retail-member';
const VIEWER = 'help-desk-member';
const EDITOR = 'contractor';
// The promise to users. An API server remembers a good token for ten seconds.
const REFUSED_WITHIN = { timeoutMs: 15_000 };

const owner = clientFor(OWNER);

function canI(kubectl: Kubectl, question: string): Promise<boolean> {
  return kubectl(['auth', 'can-i', ...question.split(' ')]).then(
    () => true,
    error => (/\bno\b/.test(error.message) ? false : Promise.reject(error)),
  );
}

function expectRefused(kubectl: Kubectl): Promise<void> {
  return eventually(
    () =>
      expect(kubectl(['get', '--raw=/api'])).rejects.toThrow(
        /Unauthorized|logged in/,
      ),
    REFUSED_WITHIN,
  );
}

describe.each(slowStoryOn('k3s'))('a %s cluster', distribution => {
  const name = uniqueName('keys');
  const here = `/clusters/${name}`;

  async function issue(as: Caller, asked: KubeconfigRequest = {}) {
    const issued = await clientFor(as).createKubeconfig(name, asked);
    return { ...issued, kubectl: kubectlWith(issued.kubeconfig) };
  }

  async function change(patch: object): Promise<void> {
    await admin.updateCluster(name, patch);
    await waitForPhase(name, 'Ready');
  }

  beforeAll(() =>
    createReadyCluster({ name, distribution, owner: RETAIL, access: ACCESS }),
  );

  it('gives each person the strongest role that they may have, under their own name, for 8 hours', async () => {
    const questions = [
      'create deployments --namespace=shop',
      'get secrets --namespace=shop',
      'create rolebindings --namespace=shop',
      'list pods --namespace=kube-system',
      'get secrets --namespace=kube-system',
      'list nodes --all-namespaces',
    ];
    const expected = {
      [EDITOR]: ['edit', [true, true, false, false, false, false]],
      [VIEWER]: ['view', [false, false, false, true, false, true]],
      [OWNER]: ['admin', [true, true, true, true, true, true]],
    };
    for (const as of [EDITOR, VIEWER, OWNER] as const) {
      const { id, role, kubectl, createdAt, expiresAt } = await issue(as);
      const answers = await Promise.all(
        questions.map(question => canI(kubectl, question)),
      );
      expect([role, answers]).toEqual(expected[as]);
      expect(
        await kubectl([
          'auth',
          'whoami',
          '--output=jsonpath={.status.userInfo.username}',
        ]),
      ).toBe(
        `system:serviceaccount:edge-cluster-access:user-default-${as}-${id}`,
      );
      expect(
        (Date.parse(expiresAt) - Date.parse(createdAt)) / 3_600_000,
      ).toBeCloseTo(8, 1);
    }
  });

  it('starts an editor in their namespace, where no pod can take over a node', async () => {
    const { kubectl } = await issue(EDITOR);
    await kubectl(['create', 'configmap', 'mine']);
    expect(
      await kubectl([
        'get',
        'configmap/mine',
        '--output=jsonpath={.metadata.namespace}',
      ]),
    ).toBe('shop');
    await eventually(() =>
      expect(
        kubectl(['run', 'root', '--image=none', '--privileged']),
      ).rejects.toThrow('violates PodSecurity'),
    );
  });

  it.each([
    [VIEWER, { role: 'admin' }, 403, 'it may have view'],
    [VIEWER, { role: 'edit', namespaces: ['shop'] }, 403, 'it may have view'],
    [EDITOR, { role: 'edit', namespaces: ['default'] }, 403, 'edit in shop'],
    [
      EDITOR,
      { role: 'view', namespaces: ['shop', 'default'] },
      403,
      'view in shop',
    ],
    [OWNER, { role: 'edit' }, 400, 'namespaces: is required'],
    [
      OWNER,
      { role: 'edit', namespaces: ['kube-system'] },
      400,
      'system namespace',
    ],
    [
      OWNER,
      { role: 'edit', namespaces: ['typo'] },
      400,
      'has no namespace typo',
    ],
    [OWNER, { ttl: '8d' }, 400, 'from 10m to 7d'],
  ] as const)(
    'refuses %s the kubeconfig %j',
    async (as, body, status, reason) => {
      const before = (await admin.listKubeconfigs(name)).totalItems;
      expect(
        await request(as, 'POST', `${here}/kubeconfigs`, body),
      ).toMatchObject({
        status,
        body: { error: { message: expect.stringContaining(reason) } },
      });
      expect((await admin.listKubeconfigs(name)).totalItems).toBe(before);
    },
  );

  it('keeps an editor to their namespaces in pages and deployments', async () => {
    const editor = clientFor(EDITOR);
    const service = {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'till' },
      spec: { ports: [{ port: 80 }] },
    };
    await editor.applyManifests(name, {
      content: JSON.stringify(service),
      namespace: 'shop',
    });

    expect(await editor.listServices(name)).toMatchObject({
      totalItems: 1,
      items: [{ name: 'till' }],
    });
    expect((await owner.listServices(name)).totalItems).toBeGreaterThan(1);
    const binding = {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name: 'mine', namespace: 'shop' },
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'ClusterRole',
        name: 'cluster-admin',
      },
    };
    const refused = await Promise.all([
      request(EDITOR, 'GET', `${here}/services?namespace=default`),
      request(EDITOR, 'GET', `${here}/releases/default/any`),
      request(EDITOR, 'DELETE', `${here}/releases/default/any`),
      request(EDITOR, 'POST', `${here}/manifests`, {
        content: configMap('mine', 'default'),
      }),
      request(EDITOR, 'POST', `${here}/manifests`, {
        content: JSON.stringify(binding),
      }),
    ]);
    expect(refused.map(({ status }) => status)).toEqual([
      403, 403, 403, 403, 403,
    ]);
    expect(await editor.getPermissions(name)).toEqual({
      inspect: true,
      update: false,
      delete: false,
      join: false,
      deploy: true,
      backup: false,
      restore: false,
      move: false,
      rotate: false,
      listBackups: false,
      deleteBackup: false,
      clone: false,
      namespaces: ['shop'],
      kubeconfigs: [
        { role: 'edit', namespaces: ['shop'] },
        { role: 'view', namespaces: ['shop'] },
      ],
      oidc: false,
    });
  });

  it('makes files that merge, and answers that are not stored', async () => {
    const files = await Promise.all([issue(OWNER), issue(OWNER)]);
    const paths = files.map(({ kubeconfig }) =>
      writeTempFile('kubeconfig', kubeconfig),
    );
    const merged = parse(
      await run('env', [
        `KUBECONFIG=${paths.join(':')}`,
        join(env.binDir, 'kubectl'),
        'config',
        'view',
      ]),
    );
    expect([merged.contexts.length, merged.users.length]).toEqual([2, 2]);

    for (const path of ['kubeconfigs', 'join-tokens']) {
      const { status, headers } = await fetchAs(OWNER)(
        `${env.backendUrl}/api/edge-cluster/v1${here}/${path}`,
        { method: 'POST' },
      );
      expect([status, headers.get('Cache-Control')]).toEqual([201, 'no-store']);
    }
  });

  it('lists kubeconfigs, and revokes one and then all, with every part', async () => {
    const [kept, revoked] = await Promise.all([issue(EDITOR), issue(EDITOR)]);
    await revoked.kubectl(['get', 'pods']);
    const { items } = await clientFor(EDITOR).listKubeconfigs(name);
    expect(new Set(items.map(({ issuedTo }) => issuedTo))).toEqual(
      new Set([CONTRACTOR]),
    );
    expect((await owner.listKubeconfigs(name)).items).toContainEqual({
      id: kept.id,
      issuedTo: CONTRACTOR,
      role: 'edit',
      namespaces: ['shop'],
      createdAt: expect.any(String),
      expiresAt: kept.expiresAt,
    });

    await clientFor(EDITOR).revokeKubeconfig(name, revoked.id);
    await expectRefused(revoked.kubectl);
    await kept.kubectl(['get', 'pods']);
    for (const id of [revoked.id, '', 'a%2Cb']) {
      expect(
        (await request(OWNER, 'DELETE', `${here}/kubeconfigs/${id}`)).status,
      ).toBe(404);
    }

    const { totalItems } = await owner.listKubeconfigs(name);
    expect(await owner.revokeAllKubeconfigs(name)).toEqual({
      revoked: totalItems,
      pending: false,
    });
    await expectRefused(kept.kubectl);
    const last = await issue(OWNER);
    await eventually(async () => {
      const objects = await last.kubectl([
        'get',
        'clusterrolebindings,rolebindings,serviceaccounts,secrets',
        '--all-namespaces',
        '--output=name',
      ]);
      expect(new Set(objects.match(/[0-9a-f]{16}/g))).toEqual(
        new Set([last.id]),
      );
    });
  });

  it('clears away a grant that has expired', async () => {
    const [expired, { kubectl }] = await Promise.all([
      issue(VIEWER),
      issue(OWNER),
    ]);
    const anchor = `clusterrolebinding/edge-cluster:grant-${expired.id}`;
    await kubectl([
      'annotate',
      '--overwrite',
      anchor,
      'edgecluster.dev/expires-at=2020-01-01T00:00:00Z',
    ]);
    expect(
      (await owner.listKubeconfigs(name, { q: expired.id })).items,
    ).toEqual([]);

    await change({ description: 'Any change brings the next sweep forward' });
    expect(await kubectl(['get', anchor, '--ignore-not-found'])).toBe('');
  });

  it('revokes what those who lose access hold, and nothing else', async () => {
    await change({ access: [...ACCESS, { subject: GUESTS, role: 'admin' }] });
    const [ofViewer, ofEditor, ofGuest, ofChild, ofService, ofAdmin] =
      await Promise.all(
        (
          [
            VIEWER,
            EDITOR,
            'guest',
            'retail-north-member',
            'retail-ci',
            'platform-member',
          ] as const
        ).map(as => issue(as)),
      );
    const [guestToken, ownerToken, adminToken] = await Promise.all(
      (['guest', OWNER, 'admin'] as const).map(as =>
        clientFor(as).createJoinToken(name, {}),
      ),
    );
    const live = async () => {
      const pages = await Promise.all([
        admin.listKubeconfigs(name),
        admin.listJoinTokens(name),
      ]);
      const ids = pages.flatMap(({ items }) => items.map(({ id }) => id));
      return Object.entries({
        ofViewer,
        ofEditor,
        ofGuest,
        ofChild,
        ofService,
        ofAdmin,
        guestToken,
        ownerToken,
        adminToken,
      })
        .filter(([, { id }]) => ids.includes(id))
        .map(([key]) => key);
    };

    await change({
      access: [
        { subject: HELP_DESK, role: 'view' },
        { subject: CONTRACTOR, role: 'edit', namespaces: ['other'] },
        { subject: GUESTS, role: 'view' },
      ],
    });
    expect(await live()).toEqual([
      'ofViewer',
      'ofChild',
      'ofService',
      'ofAdmin',
      'ownerToken',
      'adminToken',
    ]);

    await change({ owner: GUESTS });
    expect(await live()).toEqual(['ofViewer', 'ofAdmin', 'adminToken']);
    await Promise.all(
      [ofEditor, ofGuest, ofChild, ofService].map(({ kubectl }) =>
        expectRefused(kubectl),
      ),
    );
    await ofViewer.kubectl(['get', 'nodes']);
    expect(auditLines('revoke-lost-access', name).join()).toContain(ofChild.id);
  });

  it('shows who made each change, here and on the host, beside the Events inside', async () => {
    const kubectl = await kubectlFor(name);
    await kubectl(['create', 'deployment', 'web', '--image=none']);

    const changes = await admin.listEvents(name, { source: 'change' });
    expect(changes.items.at(-1)).toMatchObject({
      reason: 'Created',
      actor: 'dev-admin',
    });
    expect(changes.items.map(({ message }) => message)).toEqual(
      expect.arrayContaining([
        `dev-admin changed owner to ${GUESTS}`,
        `${CONTRACTOR} applied Service/till`,
        expect.stringMatching(
          /^user:default\/retail-member revoked every kubeconfig/,
        ),
        expect.stringMatching(
          /^edge-cluster revoked what was issued to those who lost access/,
        ),
      ]),
    );
    expect(
      await hostKubectl([
        'describe',
        `edgecluster/${name}`,
        `--namespace=${SYSTEM_NAMESPACE}`,
      ]),
    ).toContain(`dev-admin changed owner to ${GUESTS}`);
    await eventually(async () =>
      expect(
        (
          await admin.listEvents(name, { namespace: 'default' })
        ).items,
      ).toContainEqual(
        expect.objectContaining({
          source: 'tenant',
          reason: 'ScalingReplicaSet',
        }),
      ),
    );
  });
});
