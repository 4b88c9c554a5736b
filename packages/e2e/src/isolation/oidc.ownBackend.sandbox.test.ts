import type {
  Cluster,
  ClusterPatch,
  DistributionName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { parse } from 'yaml';
import {
  admin,
  createReadyCluster,
  env,
  eventually,
  guest,
  type Kubectl,
  kubectlFor,
  kubectlWith,
  restartBackend,
  RETAIL,
  waitForPhase,
  writeTempFile,
  slowStoryOn,
} from '../harness';
import { Issuer, newSigningKey } from './Issuer';

const CLIENT_ID = 'edge-clusters';
const UNAUTHORIZED = /Unauthorized|provide credentials|must be logged in/;

// In place of kubelogin, which needs a browser. It notes its arguments and hands kubectl the test's token.
const PLUGIN = `#!/bin/sh
printf '%s\\n' "$@" > "$0.args"
printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}' "$ID_TOKEN"
`;

const issuer = new Issuer();
const clusters = {} as Record<DistributionName, Cluster>;
const kubectls = {} as Record<DistributionName, Kubectl>;
let plugin: string;
let caData: string;

function tokenFor(name: string, groups: string[], more: object = {}): string {
  const email = `${name}@example.com`;
  return issuer.token({ aud: CLIENT_ID, sub: 'x', email, groups, ...more });
}

const OWNER = tokenFor('olga', ['guests']);
const VIEWER = tokenFor('vera', ['help-desk']);
const EDITOR = tokenFor('ed', []);

function runWith(token: string, distribution: DistributionName, line: string) {
  process.env.ID_TOKEN = token;
  return kubectls[distribution](line.split(' '));
}

async function update({ name }: Cluster, patch: ClusterPatch) {
  await admin.updateCluster(name, patch);
  await waitForPhase(name, 'Ready');
}

beforeAll(async () => {
  plugin = writeTempFile('kubectl-oidc_login', PLUGIN);
  chmodSync(plugin, 0o700);
  process.env.PATH = [dirname(plugin), env.binDir, process.env.PATH].join(
    delimiter,
  );

  caData = btoa(await issuer.start());
  const oidc = {
    issuerUrl: issuer.url,
    clientId: CLIENT_ID,
    caData,
    extraScopes: ['email', 'groups'],
    usernameClaim: 'email',
    usernameFormat: '{name}@example.com',
  };
  const profiles = {
    bound: { oidc: { ...oidc, bindRoles: true } },
    unbound: { oidc },
  };
  // The issuer is a pod of the host, which servers may call only if the config says so.
  const egress = [{ namespace: issuer.namespace }];
  const hosts = { default: { networkPolicies: { egress } } };
  await restartBackend({ config: { edgeCluster: { hosts, profiles } } });
  await Promise.all(
    (['k3s', 'kubernetes'] as const).map(async distribution => {
      const cluster = await createReadyCluster({
        distribution,
        profile: 'bound',
        storage: { ephemeral: true },
        access: [
          { subject: 'help-desk', role: 'view' },
          { subject: 'user:ed', role: 'edit', namespaces: ['shop'] },
        ],
      });
      const { kubeconfig } = await guest.getOidcKubeconfig(cluster.name);
      clusters[distribution] = cluster;
      kubectls[distribution] = kubectlWith(kubeconfig);
    }),
  );
});
afterAll(() => issuer.stop());

describe.each(slowStoryOn('k3s'))('%s', distribution => {
  const as = (token: string, line: string) =>
    runWith(token, distribution, line);

  it('signs the owner in as admin, with a kubeconfig that holds no secret', async () => {
    // The API server fetches the issuer's keys in the background.
    const me = await eventually(() => as(OWNER, 'auth whoami --output=json'));
    expect(JSON.parse(me).status.userInfo).toMatchObject({
      username: 'oidc:olga@example.com',
      groups: ['oidc:guests', 'system:authenticated'],
    });
    await as(OWNER, 'get secrets --namespace=kube-system');

    expect(readFileSync(`${plugin}.args`, 'utf8').trim().split('\n')).toEqual([
      'get-token',
      `--oidc-issuer-url=${issuer.url}`,
      `--oidc-client-id=${CLIENT_ID}`,
      '--oidc-extra-scope=email',
      '--oidc-extra-scope=groups',
      `--certificate-authority-data=${caData}`,
    ]);
    const { name } = clusters[distribution];
    const { users } = parse((await guest.getOidcKubeconfig(name)).kubeconfig);
    expect(Object.keys(users[0].user)).toEqual(['exec']);
  });

  it('gives the access list its roles, and no more', async () => {
    const write = 'create configmap a --dry-run=server --namespace=';
    // The rules of these two roles are gathered by a controller.
    await eventually(() => as(VIEWER, 'get pods --all-namespaces'));
    await eventually(() => as(EDITOR, `${write}shop`));
    for (const [token, line] of [
      [VIEWER, 'get secrets --namespace=shop'],
      [VIEWER, `${write}shop`],
      [EDITOR, `${write}default`],
      [EDITOR, 'get pods --all-namespaces'],
    ]) {
      await expect(as(token, line)).rejects.toThrow('forbidden');
    }
    expect(await as(OWNER, 'get namespace/shop --show-labels')).toContain(
      'pod-security.kubernetes.io/enforce=baseline',
    );
  });

  it('lets the issuer claim no system user or group', async () => {
    const token = tokenFor('x', ['system:masters'], { email: 'system:admin' });
    await expect(as(token, 'get secrets')).rejects.toThrow(
      'User "oidc:system:admin" cannot list',
    );
  });

  it('refuses a token that has expired, is for another client or has another key', async () => {
    const claims = { aud: CLIENT_ID, email: 'olga@example.com' };
    for (const token of [
      tokenFor('olga', ['guests'], { exp: 1 }),
      tokenFor('olga', ['guests'], { aud: 'other' }),
      issuer.token(claims, newSigningKey().privateKey),
    ]) {
      await expect(as(token, 'get --raw=/api')).rejects.toThrow(UNAUTHORIZED);
    }
  });
});

describe('the bindings', () => {
  const as = (token: string, line: string) => runWith(token, 'k3s', line);
  const expectRefused = (token: string, line: string) =>
    eventually(() => expect(as(token, line)).rejects.toThrow('forbidden'));

  it('follow the owner and the access list', async () => {
    await update(clusters.k3s, {
      owner: RETAIL,
      access: [{ subject: 'user:ed', role: 'view', namespaces: ['default'] }],
    });
    await eventually(() => as(tokenFor('rita', ['retail']), 'get secrets'));
    await eventually(() => as(EDITOR, 'get pods'));
    await expectRefused(OWNER, 'get pods');
    await expectRefused(VIEWER, 'get pods');
    await expectRefused(EDITOR, 'get pods --namespace=shop');
  });

  it("all go without bindRoles, and leave the tenant's own", async () => {
    const kubectl = await kubectlFor(clusters.k3s.name);
    await kubectl([
      ...['create', 'rolebinding', 'own', '--clusterrole=view'],
      '--group=oidc:help-desk',
    ]);
    await update(clusters.k3s, { profile: 'unbound' });
    expect(
      await kubectl([
        ...['get', 'clusterrolebindings,rolebindings'],
        ...['--all-namespaces', '--output=name'],
      ]),
    ).not.toContain('edge-cluster:oidc');
    await eventually(() => as(VIEWER, 'get pods'));
  });
});
