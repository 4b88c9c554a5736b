import type {
  Cluster,
  KubeconfigRequest,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  clientFor,
  createReadyCluster,
  eventually,
  guest,
  hostKubectl,
  kubectlFor,
  kubectlWith,
  request,
  SYSTEM_NAMESPACE,
  waitForPhase,
  type Caller,
  type Kubectl,
} from '../harness';
import { admissionPolicy } from '../support/admissionPolicy';
import { accepts, UNAUTHORIZED } from '../support/credentials';
import { deadWebhook } from '../support/deadWebhook';
import { conditionOf, waitForReason } from '../support/status';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { setGroups, startPlugin, withoutDatabase } from './support/testBackend';

const runner = usePodRunner();
runner.takesDevices = true;
const VIEWER = {
  subject: 'user:default/help-desk-member',
  role: 'view' as const,
};
const EDITOR = {
  subject: 'user:default/contractor',
  role: 'edit' as const,
  namespaces: ['default', 'shop'],
};

let cluster: Cluster;
let name: string;
let kubectl: Kubectl;

async function issue(as: Caller, body?: KubeconfigRequest) {
  const { id, kubeconfig } = await clientFor(as).createKubeconfig(name, body);
  return {
    id,
    token: String(/token: (\S+)/.exec(kubeconfig)?.[1]),
    kubectl: kubectlWith(kubeconfig),
  };
}

const create = (input: object) =>
  kubectl(['create', '--filename=-'], { input });

/** It asks for the grant itself, since a token that has been used is remembered for ten seconds. */
async function expectRevoked(...ids: string[]) {
  await eventually(
    async () => {
      const left = await kubectl([
        'get',
        'secrets',
        '--all-namespaces',
        '--output=name',
      ]);
      expect(ids.filter(id => left.includes(id))).toEqual([]);
    },
    { timeoutMs: 15_000 },
  );
}

const createPullSecret = () =>
  hostKubectl([
    'create',
    'secret',
    'generic',
    'registry',
    `--namespace=${SYSTEM_NAMESPACE}`,
  ]);

beforeAll(async () => {
  await putNode('node');
  await createPullSecret();
  await startPlugin({
    distributions: offering(),
    host: { tenantRoute: 'portForward' },
    profiles: { default: { imagePullSecrets: ['registry'] } },
  });
  cluster = await createReadyCluster({
    exposure: { hostname: runner.hostname },
  });
  name = cluster.name;
  kubectl = await kubectlFor(name);
});

beforeEach(async () => {
  await admin.updateCluster(name, { access: [VIEWER, EDITOR] });
  await waitForPhase(name, 'Ready');
});

describe('an editor', () => {
  const runPrivileged = (as: Kubectl, namespace: string) =>
    as([
      'run',
      'root',
      '--image=none',
      '--privileged',
      `--namespace=${namespace}`,
      '--dry-run=server',
    ]);

  it('cannot run a privileged pod in a namespace that existed, or that an admin opens', async () => {
    const editor = await issue('contractor');
    await expect(runPrivileged(editor.kubectl, 'default')).rejects.toThrow(
      /PodSecurity "baseline/,
    );

    await kubectl([
      'label',
      'namespace/default',
      '--overwrite',
      'pod-security.kubernetes.io/enforce=privileged',
    ]);

    await eventually(
      () =>
        expect(runPrivileged(editor.kubectl, 'default')).rejects.toThrow(
          /PodSecurity "baseline/,
        ),
      { timeoutMs: 10_000 },
    );
  });

  it('keeps its access while a namespace of its own is deleted, and after', async () => {
    const earlier = await issue('contractor');
    const held = ['configmap/held', '--namespace=shop'];
    await create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: 'held',
        namespace: 'shop',
        finalizers: ['example.com/hold'],
      },
    });
    await kubectl(['delete', 'namespace/shop', '--wait=false']);

    const during = await issue('contractor');
    await during.kubectl(['get', 'pods', '--namespace=default']);
    await kubectl([
      'patch',
      ...held,
      '--type=merge',
      '--patch={"metadata":{"finalizers":null}}',
    ]);

    for (const [index, editor] of [earlier, during].entries()) {
      await eventually(() =>
        editor.kubectl([
          'create',
          'configmap',
          `back-${index}`,
          '--namespace=shop',
        ]),
      );
    }
    await eventually(() =>
      expect(runPrivileged(earlier.kubectl, 'shop')).rejects.toThrow(
        /PodSecurity/,
      ),
    );
  });
});

describe('revocation', () => {
  it('works while the cluster is stalled', async () => {
    const viewer = await issue('help-desk-member');
    await hostKubectl([
      'delete',
      'secret/registry',
      `--namespace=${SYSTEM_NAMESPACE}`,
    ]);

    await admin.updateCluster(name, { access: [EDITOR] });

    await waitForReason(name, 'PullSecretMissing');
    await expectRevoked(viewer.id);
    await createPullSecret();
  });

  it('works while the database is down', async () => {
    const viewer = await issue('help-desk-member');

    await withoutDatabase(async () => {
      await admin.updateCluster(name, { access: [EDITOR] });
      await expectRevoked(viewer.id);
    });
  });

  it('works against a webhook and a policy that refuse everything, which lock no owner out', async () => {
    const [first, second] = [
      await issue('help-desk-member'),
      await issue('help-desk-member'),
    ];
    const token = await guest.createJoinToken(name);
    const items = [
      ...admissionPolicy('no-accounts', 'serviceaccounts', [
        { expression: 'false' },
      ]),
      deadWebhook('everything'),
      deadWebhook('forged', undefined, [
        { name: 'edgecluster.dev/access', expression: 'true' },
      ]),
      deadWebhook(
        'full',
        undefined,
        Array.from({ length: 64 }, (_, index) => ({
          name: `c${index}`,
          expression: 'true',
        })),
      ),
    ];
    await kubectl([
      'patch',
      `secret/grant-${first.id}`,
      '--namespace=edge-cluster-access',
      '--patch={"metadata":{"finalizers":["example.com/hold"]}}',
    ]);
    await create({ apiVersion: 'v1', kind: 'List', items });
    await eventually(() =>
      expect(
        kubectl(['create', 'configmap', 'refused', '--dry-run=server']),
      ).rejects.toThrow(/webhook/),
    );

    expect(await guest.revokeKubeconfig(name, first.id)).toEqual({
      pending: false,
    });
    await guest.revokeJoinToken(name, token.id);
    await admin.updateCluster(name, { access: [EDITOR] });

    await expectRevoked(first.id, second.id, token.id);
    await expect(first.kubectl(['get', 'pods'])).rejects.toThrow(UNAUTHORIZED);
    await eventually(async () =>
      expect(
        conditionOf(await admin.getCluster(name), 'WebhooksAnswer')?.message,
      ).toContain('everything.example.com is down'),
    );
    // The webhook still holds for everyone else.
    await expect(kubectl(['create', 'configmap', 'refused'])).rejects.toThrow(
      /webhook/,
    );
    const owner = await issue('guest');
    await owner.kubectl(['delete', '--filename=-'], {
      input: { apiVersion: 'v1', kind: 'List', items },
    });
  });

  it("gives an owner a kubeconfig despite a quota in the grants' namespace, or a deletion of it that hangs", async () => {
    const namespace = '--namespace=edge-cluster-access';
    await kubectl([
      'create',
      'quota',
      'none',
      '--hard=count/secrets=0',
      namespace,
    ]);
    await (await issue('guest')).kubectl(['get', 'nodes']);

    await create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: 'held',
        namespace: 'edge-cluster-access',
        finalizers: ['example.com/hold'],
      },
    });
    await kubectl(['delete', 'namespace/edge-cluster-access', '--wait=false']);
    await eventually(() => expect(kubectl(['get', 'nodes'])).rejects.toThrow());

    kubectl = await kubectlFor(name);
    await kubectl(['get', 'nodes']);
  });

  it('ends the credentials of someone who leaves the owning group, and gives no more on their old sign-in', async () => {
    const [leaver, stayer] = [
      await issue('guest'),
      await issue('help-desk-member'),
    ];
    const token = await guest.createJoinToken(name);

    setGroups('guest', []);

    await eventually(
      async () => expect(await accepts(kubectl, token.token)).toBe(false),
      { timeoutMs: 120_000, intervalMs: 2_000 },
    );
    await expectRevoked(leaver.id);
    expect(
      (await request('guest', 'POST', `/clusters/${name}/kubeconfigs`, {}))
        .status,
    ).toBe(403);
    await stayer.kubectl(['get', 'pods']);
    setGroups('guest', ['guests']);
    await eventually(() => guest.listKubeconfigs(name));
  });
});

describe('offboarding', () => {
  it("lists and revokes one person's kubeconfigs and join tokens, for admins alone", async () => {
    await admin.revokeCredentials('guest');
    const [own, other] = [await issue('guest'), await issue('contractor')];
    const token = await guest.createJoinToken(name);

    const { items } = await admin.listCredentials({
      subject: 'user:default/Guest',
      sort: 'kind',
    });
    expect(items).toMatchObject([
      { cluster: name, kind: 'JoinToken', id: token.id },
      { cluster: name, kind: 'Kubeconfig', id: own.id, role: 'admin' },
    ]);
    for (const method of ['GET', 'DELETE']) {
      expect(
        (await request('guest', method, '/credentials?subject=contractor'))
          .status,
      ).toBe(403);
      expect(
        (await request('admin', method, '/credentials?subject=')).status,
      ).toBe(400);
    }

    expect(await admin.revokeCredentials('guest')).toEqual({
      revoked: 2,
      pendingClusters: [],
      stillNamedIn: [],
      unavailableHosts: [],
    });
    await expectRevoked(own.id, token.id);
    await other.kubectl(['get', 'pods', '--namespace=shop']);
  });
});

describe('a cluster that sleeps', () => {
  const leadsToServers = async () =>
    !(
      await hostKubectl([
        'get',
        'service/api',
        `--namespace=${cluster.status.namespace}`,
        '--output=jsonpath={.spec.selector}',
      ])
    ).includes('closed');

  it('accepts revocations, and carries them out before its Service leads to a server', async () => {
    const [byId, kept, offboarded, dropped] = [
      await issue('guest'),
      await issue('guest'),
      await issue('contractor'),
      await issue('help-desk-member'),
    ];
    const token = await guest.createJoinToken(name);
    await admin.updateCluster(name, { sleeping: true });
    await waitForPhase(name, 'Sleeping');

    expect(await guest.revokeKubeconfig(name, byId.id)).toEqual({
      pending: true,
    });
    expect(await guest.revokeJoinToken(name, token.id)).toEqual({
      pending: true,
    });
    // Someone who may not change the cluster reaches only their own, and cannot fill the list.
    for (const id of [
      kept.id,
      ...Array.from({ length: 30 }, (_, index) =>
        String(index).padStart(16, '0'),
      ),
    ]) {
      await clientFor('help-desk-member').revokeKubeconfig(name, id);
    }
    const stored = await hostKubectl([
      'get',
      `edgecluster/${name}`,
      `--namespace=${SYSTEM_NAMESPACE}`,
      '--output=jsonpath={.metadata.annotations}',
    ]);
    expect(stored.match(/help-desk-member/g)).toHaveLength(11);
    expect(await admin.revokeCredentials('contractor')).toMatchObject({
      pendingClusters: [name],
      stillNamedIn: [name],
    });
    expect(
      (await admin.listCredentials({ subject: 'guest' })).unreachedClusters,
    ).toEqual([name]);
    runner.holds = pod => pod.metadata.name === 'server-0';
    await admin.updateCluster(name, { sleeping: false, access: [EDITOR] });
    await waitForReason(name, 'PodStarting');
    expect(await leadsToServers()).toBe(false);
    runner.holds = () => false;

    await eventually(async () => expect(await leadsToServers()).toBe(true), {
      intervalMs: 20,
    });
    const tokens = [byId, offboarded, dropped, token, kept];
    expect(
      await Promise.all(tokens.map(each => accepts(kubectl, each.token))),
    ).toEqual([false, false, false, false, true]);
    await waitForPhase(name, 'Ready');
    await issue('contractor');
  });
});

describe('join tokens', () => {
  it('stop at 100, also in a flood', async () => {
    const { totalItems } = await admin.listJoinTokens(name);
    const statuses: number[] = [];
    const ask = () =>
      request('admin', 'POST', `/clusters/${name}/join-tokens`, {});
    for (let round = 0; round < 4; round++) {
      const answers = await Promise.all(Array.from({ length: 30 }, ask));
      statuses.push(...answers.map(({ status }) => status));
    }

    expect(statuses.filter(status => status === 201)).toHaveLength(
      100 - totalItems,
    );
    expect(new Set(statuses)).toEqual(new Set([201, 409]));
  });
});
