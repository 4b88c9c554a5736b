import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateDir } from '@edge-cluster/dev';
import { parse } from 'yaml';
import {
  admin,
  eventually,
  GUESTS,
  hostKubectl,
  isOnHost,
  type Kubectl,
  kubectlWith,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitUntilGone,
} from '../harness';
import {
  deleteNamespace,
  deployedObjects,
  newNamespaceName,
} from '../support/extraHosts';
import { waitForReason } from '../support/status';

const DENIED = 'may write only in its system namespace';
const OURS = { 'app.kubernetes.io/managed-by': 'edge-cluster' };

const newId = () => randomBytes(6).toString('hex');
const unlabelled = `ec-${newId()}`;
const labelled = `ec-${newId()}`;
const misnamed = newNamespaceName();
let backend: Kubectl;

function namespace(name: string, labels: object = {}) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

function create(kubectl: Kubectl, input: object, ...flags: string[]) {
  return kubectl(['create', '--filename=-', ...flags], { input });
}

/** An object that the backend stalls on, and so makes nothing for. */
async function createInvalid(spec: object = {}): Promise<string> {
  const name = uniqueName();
  await create(hostKubectl, {
    apiVersion: 'edgecluster.dev/v1alpha1',
    kind: 'EdgeCluster',
    metadata: { name, namespace: SYSTEM_NAMESPACE },
    spec: { owner: GUESTS, profile: 'missing', ...spec },
  });
  await eventually(() => admin.getCluster(name));
  await waitForReason(name, 'InvalidSpec');
  return name;
}

function onCluster(verb: string, name: string, ...args: string[]) {
  return hostKubectl([
    ...[verb, `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
    ...args,
  ]);
}

function patch(name: string, change: object, ...flags: string[]) {
  const text = JSON.stringify(change);
  return onCluster('patch', name, '--type=merge', `--patch=${text}`, ...flags);
}

beforeAll(async () => {
  const config = readFileSync(join(stateDir(), 'app-config.yaml'), 'utf8');
  const { kubeconfig } = parse(config).edgeCluster.hosts.default;
  backend = kubectlWith(readFileSync(kubeconfig, 'utf8'));
  await create(hostKubectl, {
    apiVersion: 'v1',
    kind: 'List',
    items: [
      namespace(unlabelled),
      namespace(labelled, OURS),
      namespace(misnamed, OURS),
    ],
  });
});
afterAll(() =>
  Promise.all([unlabelled, labelled, misnamed].map(deleteNamespace)),
);

describe("the sandbox's backend", () => {
  it('runs as the account of deploy/rbac.yaml', async () => {
    expect(await backend.json(['auth', 'whoami'])).toMatchObject({
      status: {
        userInfo: {
          username: `system:serviceaccount:${SYSTEM_NAMESPACE}:edge-cluster`,
        },
      },
    });
  });

  it.each([
    'create clusterrolebindings',
    'update pods',
    'create pods --subresource=exec',
    'create serviceaccounts --subresource=token',
    'impersonate users',
    'patch nodes',
    'patch validatingadmissionpolicies',
    'create edgeclusters',
    'create events',
  ])('may not %s', async what => {
    await expect(
      backend(['auth', 'can-i', `--namespace=${labelled}`, ...what.split(' ')]),
    ).rejects.toThrow(/ended with 1: no\b|is not namespace scoped/);
  });
});

describe('the admission policy', () => {
  const writeSecretIn = (name: string) =>
    backend([
      ...['create', 'secret', 'generic', 'probe'],
      ...[`--namespace=${name}`, '--dry-run=server'],
    ]);

  it('covers all that the ClusterRole may write', () => {
    const objects = deployedObjects('backend');
    const guarded = objects
      .flatMap(({ spec }) => spec?.matchConstraints?.resourceRules ?? [])
      .flatMap(({ resources }) => resources);
    const writable = objects
      .filter(({ kind }) => kind === 'ClusterRole')
      .flatMap(({ rules = [] }) => rules)
      .filter(
        ({ verbs, resourceNames }) =>
          !resourceNames &&
          verbs.some(verb => !['get', 'list', 'watch'].includes(verb)),
      )
      .flatMap(({ resources }) => resources);
    expect(writable).toContain('secrets');
    expect(guarded).toEqual(expect.arrayContaining(writable));
  });

  it('lets the backend write in its own namespaces only', async () => {
    await writeSecretIn(SYSTEM_NAMESPACE);
    await writeSecretIn(labelled);
    for (const name of [unlabelled, misnamed]) {
      await expect(writeSecretIn(name)).rejects.toThrow(DENIED);
      const forward = `/api/v1/namespaces/${name}/pods/none/portforward`;
      await expect(backend(['get', `--raw=${forward}`])).rejects.toThrow(
        DENIED,
      );
    }
  });

  it('lets it make only namespaces with its name and label', async () => {
    const make = (name: string, labels?: object) =>
      create(backend, namespace(name, labels), '--dry-run=server');
    await make(`ec-${newId()}`, OURS);
    await expect(make(`ec-${newId()}`)).rejects.toThrow(DENIED);
    await expect(make(newNamespaceName(), OURS)).rejects.toThrow(DENIED);
  });

  it('lets it neither claim nor delete another namespace', async () => {
    const attempt = (verb: string, name: string, ...args: string[]) =>
      backend([verb, `namespace/${name}`, '--dry-run=server', ...args]);
    const claim = 'app.kubernetes.io/managed-by=edge-cluster';
    await expect(attempt('label', unlabelled, claim)).rejects.toThrow(DENIED);
    for (const name of [unlabelled, misnamed, SYSTEM_NAMESPACE]) {
      await expect(attempt('delete', name)).rejects.toThrow(DENIED);
    }
    await attempt('delete', labelled);
  });

  it('keeps even an admin of the host from deleting a protected cluster', async () => {
    const name = await createInvalid({ deletionProtection: true });
    try {
      await expect(onCluster('delete', name)).rejects.toThrow(
        'protected from deletion',
      );
    } finally {
      await patch(name, { spec: { deletionProtection: false } });
    }
    await onCluster('delete', name);
    expect(await isOnHost(name)).toBe(false);
  });
});

// The policy lets the backend write to the labelled one, so only its own check protects that.
it.each([
  ['with', labelled],
  ['without', unlabelled],
])(
  'leaves alone a namespace %s our label that a forged status names',
  async (_how, target) => {
    const contents = () =>
      Promise.all([
        hostKubectl.json(['get', `namespace/${target}`]),
        hostKubectl([
          'get',
          'secrets,services,statefulsets,networkpolicies,resourcequotas,limitranges',
          `--namespace=${target}`,
        ]),
      ]);
    const before = await contents();
    const name = await createInvalid();
    const status = { id: target.slice('ec-'.length), namespace: target };
    await patch(name, { status }, '--subresource=status');
    await patch(name, { spec: { profile: 'default' } });
    await waitForReason(name, 'ForeignNamespace');

    await admin.deleteCluster(name);
    await waitUntilGone(name);
    expect(await contents()).toEqual(before);
  },
);
