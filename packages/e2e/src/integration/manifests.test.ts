import { stringify } from 'yaml';
import {
  admin,
  createReadyCluster,
  eventually,
  kubectlFor,
  request,
  type Kubectl,
} from '../harness';
import {
  crd,
  custom,
  object,
  podSpec,
  textOf,
  workload,
  type Written,
} from '../support/manifests';
import { LEASE_WEBHOOK } from '../support/deadWebhook';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

usePodRunner();

let name: string;
let kubectl: Kubectl;

const SHOP = object('Service', 'shop', {
  spec: { ports: [{ name: 'http', port: 80 }] },
});

beforeAll(async () => {
  await putNode('node');
  await startPlugin({
    distributions: offering(),
    addons: { shop: { manifests: [{ inline: textOf(SHOP) }] } },
    addonCheckInterval: '1s',
  });
  ({ name } = await createReadyCluster({ addons: [{ name: 'shop' }] }));
  kubectl = await kubectlFor(name);
});

const apply = (...objects: Written[]) =>
  admin.applyManifests(name, { content: textOf(...objects) });
const refusalOf = async (objects: Written[], query = '') => {
  const { status, body } = await request(
    'admin',
    'POST',
    `/clusters/${name}/manifests${query}`,
    { files: [{ name: 'app.yaml', content: textOf(...objects) }] },
  );
  return `${status} ${body.error?.message}`;
};
const field = (what: string, path: string, ...more: string[]) =>
  kubectl(['get', what, `--output=jsonpath={${path}}`, ...more]);
const exists = async (...args: string[]) =>
  (await kubectl(['get', ...args, '--ignore-not-found'])) !== '';

describe.each([
  ['client', []],
  ['server', ['--server-side']],
])('objects that kubectl applied on the %s side', (side, flags) => {
  const prices = (id: string, data: object, port: number) => [
    object('ConfigMap', `${side}-${id}`, { data }),
    object('Service', `${side}-${id}`, {
      spec: { ports: [{ name: 'http', port }] },
    }),
  ];

  it.each([
    ['after a request that changes nothing', 'a'],
    ['at once', 'b'],
  ])('lose a key and change a port %s', async (_when, id) => {
    const first = prices(id, { keep: 'a', old: 'b' }, 80);
    await kubectl(['apply', ...flags, '--filename=-'], {
      input: textOf(...first),
    });
    if (id === 'a') {
      await apply(...first);
    }
    const content = textOf(...prices(id, { keep: 'a' }, 8080));

    await admin.applyManifests(name, { content }, { dryRun: true });
    expect(await field(`cm/${side}-${id}`, '.data.old')).toBe('b');
    await admin.applyManifests(name, { content });

    expect(await field(`cm/${side}-${id}`, '.data')).toBe('{"keep":"a"}');
    expect(await field(`svc/${side}-${id}`, '.spec.ports[*].port')).toBe(
      '8080',
    );
  });
});

it("repairs an add-on's port that was changed by hand", async () => {
  await eventually(() => kubectl(['get', 'service/shop']));
  await kubectl([
    ...['patch', 'service/shop', '--type=json'],
    '--patch=[{"op":"replace","path":"/spec/ports/0/port","value":81}]',
  ]);

  await eventually(async () =>
    expect(await field('service/shop', '.spec.ports[*].port')).toBe('80'),
  );
});

describe('a pod beside its namespace', () => {
  const namespace = (id: string, level: string) =>
    object('Namespace', id, {
      metadata: { labels: { 'pod-security.kubernetes.io/enforce': level } },
    });
  const pod = (id: string) => [
    object('Pod', `${id}/till`, {
      spec: podSpec({}, { serviceAccountName: 'till' }),
    }),
    object('ServiceAccount', `${id}/till`),
  ];

  it.each(['?dryRun=true', ''])(
    'is refused under the level that the request sets, and nothing is left (%s)',
    async query => {
      expect(
        await refusalOf([namespace('new', 'restricted'), ...pod('new')], query),
      ).toMatch(/^400 app.yaml, line 3: Pod "till".*PodSecurity "restricted/);
      expect(await exists('namespace/new')).toBe(false);
    },
  );

  it('is admitted under a level that the request lowers', async () => {
    await apply(namespace('tills', 'restricted'));
    await apply(namespace('tills', 'baseline'), ...pod('tills'));

    expect(await exists('pod/till', '--namespace=tills')).toBe(true);
    await eventually(async () =>
      expect(await kubectl(['get', 'namespaces'])).not.toContain('-check-'),
    );
  });

  it('is admitted under a LimitRange that the request widens', async () => {
    const range = (cpu: string) =>
      object('LimitRange', 'ranged/most', {
        spec: { limits: [{ type: 'Container', max: { cpu } }] },
      });
    const large = object('Pod', 'ranged/large', {
      spec: podSpec({ resources: { limits: { cpu: '2' } } }),
    });
    await apply(object('Namespace', 'ranged'), range('1'));
    await eventually(async () =>
      expect(await refusalOf([large], '?dryRun=true')).toMatch(/maximum cpu/),
    );

    await apply(large, range('4'));
    expect(await exists('pod/large', '--namespace=ranged')).toBe(true);
  });
});

/** Each passes its dry run, and the second to be written is refused. */
const clashing = (namespace: string, nodePort: number) =>
  ['a', 'b'].map(id =>
    object('Service', `${namespace}/${id}`, {
      spec: { type: 'NodePort', ports: [{ port: 80, nodePort }] },
    }),
  );
const CLASH = /^400 app.yaml, line \d+: Service .*already allocated/;

it('deletes what it has created when a later object is refused', async () => {
  await apply(object('Namespace', 'tight'), object('ConfigMap', 'tight/old'));

  expect(
    await refusalOf([
      object('ConfigMap', 'tight/old'),
      object('ConfigMap', 'tight/new'),
      ...clashing('tight', 30001),
    ]),
  ).toMatch(CLASH);
  expect(await exists('cm/new', 'svc/a', 'svc/b', '-n=tight')).toBe(false);
  expect(await exists('cm/old', '-n=tight')).toBe(true);
});

it('keeps what it has created once an existing object may depend on it', async () => {
  const account = (secret: string) =>
    object('ServiceAccount', 'late/web', {
      imagePullSecrets: [{ name: secret }],
    });
  await apply(object('Namespace', 'late'), account('first'));

  expect(
    await refusalOf([
      object('Secret', 'late/second'),
      account('second'),
      ...clashing('late', 30002),
    ]),
  ).toMatch(CLASH);
  expect(await field('sa/web', '.imagePullSecrets[0].name', '-n=late')).toBe(
    'second',
  );
  expect(await exists('secret/second', '-n=late')).toBe(true);
});

it('applies what could mend a webhook that is down, and names that webhook', async () => {
  const rules = [
    {
      apiGroups: ['networking.k8s.io'],
      apiVersions: ['v1'],
      operations: ['*'],
      resources: ['ingresses'],
    },
  ];
  const webhooks = [
    { ...LEASE_WEBHOOK.webhooks[0], name: 'ingress.example.com', rules },
  ];
  const defaultBackend = { service: { name: 'web', port: { number: 80 } } };
  const objects = [
    object('Ingress', 'guarded', { spec: { defaultBackend } }),
    workload('Deployment', 'guard', podSpec(), { replicas: 0 }),
  ];
  await kubectl(['create', '--filename=-'], {
    input: { ...LEASE_WEBHOOK, webhooks },
  });
  const refusal = /^409 .*ingress.example.com/;
  await eventually(async () =>
    expect(await refusalOf(objects, '?dryRun=true')).toMatch(refusal),
  );

  expect(await refusalOf(objects)).toMatch(refusal);
  expect(await exists('deployment/guard')).toBe(true);

  await kubectl(['delete', '--filename=-'], { input: LEASE_WEBHOOK });
  await eventually(() => apply(...objects));
});

it('leaves nothing of many objects when one is bad, and takes the corrected request at once', async () => {
  const many = (last: object) => [
    object('Namespace', 'many'),
    object('ConfigMap', 'default/many-old', { data: last }),
    ...Array.from({ length: 30 }, (_, index) =>
      object('ConfigMap', `many/${index}`, { data: index < 29 ? {} : last }),
    ),
  ];
  await apply(object('ConfigMap', 'many-old', { data: { a: 'old' } }));
  const bad = many({ a: 'new' });
  bad[20].data = { 'no key': '' };

  expect(await refusalOf(bad)).toMatch(
    /^400 app.yaml, line 41: ConfigMap "18"/,
  );
  expect(await exists('namespace/many')).toBe(false);
  expect(await field('configmap/many-old', '.data.a')).toBe('old');

  // The second request changes a value within the second, and leaves the others as they are.
  await apply(...many({ a: '1' }));
  expect((await apply(...many({ a: '2' }))).ready).toBe(true);
  expect(await field('configmap/29', '.data.a', '--namespace=many')).toBe('2');
});

it('does not take a custom object for new because it is written in a new version', async () => {
  const first = crd('Shelf');
  const { versions, ...spec } = first.spec as { versions: object[] };
  const second = { ...versions[0], name: 'v2', storage: false };
  await apply(first, custom('Shelf', 'a'));

  expect(
    await refusalOf([
      { ...first, spec: { ...spec, versions: [...versions, second] } },
      { ...custom('Shelf', 'a'), apiVersion: 'example.com/v2' },
      // The check lets this pass, since the request has an account of that name.
      object('Pod', 'homeless', {
        spec: podSpec({}, { serviceAccountName: 'elsewhere' }),
      }),
      object('ServiceAccount', 'kube-public/elsewhere'),
    ]),
  ).toMatch(/^400 .*Pod "homeless".*"elsewhere" not found/);
  expect(await exists('shelfs.v1.example.com/a')).toBe(true);
});

it('takes a custom object with a field that the same request adds to its CRD', async () => {
  // The API server needs a moment to take up a schema, and a long description makes that moment longer.
  const description = 'x'.repeat(200_000);
  for (let round = 0; round < 6; round++) {
    const properties = { [`size${round}`]: { type: 'integer', description } };
    const schema = { openAPIV3Schema: { type: 'object', properties } };
    await apply(
      crd('Crate', { schema }),
      custom('Crate', `crate-${round}`, { [`size${round}`]: round }),
    );
  }

  expect(await field('crate/crate-5', '.size5')).toBe('5');
});

it('says that a namespace is being deleted', async () => {
  const held = object('Namespace', 'held', {
    metadata: { finalizers: ['example.com/hold'] },
  });
  const inside = object('ConfigMap', 'held/a');
  await apply(held);
  await kubectl(['delete', 'namespace/held', '--wait=false']);

  for (const objects of [[held, inside], [inside]]) {
    await eventually(async () =>
      expect(await refusalOf(objects, '?dryRun=true')).toMatch(
        /^409 app.yaml, line 1.*the namespace held is being deleted/,
      ),
    );
  }
});

it('says why a Job cannot be changed', async () => {
  const job = (word: string) =>
    object('Job', 'migrate', {
      spec: {
        template: {
          spec: podSpec({ command: [word] }, { restartPolicy: 'Never' }),
        },
      },
    });
  await apply(job('one'));

  expect(await refusalOf([job('two')])).toBe(
    '400 app.yaml, line 1: Job "migrate": spec.template: Invalid value: …: field is immutable. Give it a new name, or delete it first.',
  );
});

it('applies 6 MB of CRDs', async () => {
  const properties = Object.fromEntries(
    Array.from({ length: 1_000 }, (_, index) => [
      `field${index}`,
      { type: 'string', description: `The field ${index}, `.repeat(34) },
    ]),
  );
  const schema = { openAPIV3Schema: { type: 'object', properties } };
  const files = Array.from({ length: 10 }, (_, index) => ({
    name: `${index}.yaml`,
    content: stringify(crd(`Large${index}x`, { schema })),
  }));
  expect(JSON.stringify(files).length).toBeGreaterThan(6e6);

  const { ready, objects } = await admin.applyManifests(name, { files });

  expect([ready, objects.length]).toEqual([true, 10]);
  expect(await exists('crd/large9xs.example.com')).toBe(true);
});

describe('readiness', () => {
  const verdicts = async (...objects: Written[]) =>
    (
      await admin.applyManifests(name, {
        content: textOf(...objects),
        waitFor: '1s',
      })
    ).objects.map(({ state, message }) => `${state} ${message ?? ''}`.trim());

  it('needs an address for a load balancer and an Ingress', async () => {
    const defaultBackend = { service: { name: 'web', port: { number: 80 } } };
    expect(
      await verdicts(
        object('Service', 'web', {
          spec: { type: 'LoadBalancer', ports: [{ port: 80 }] },
        }),
        object('Ingress', 'web', { spec: { defaultBackend } }),
      ),
    ).toEqual(Array(2).fill(expect.stringMatching(/^Pending It has no addr/)));
  });

  it('needs a report on a custom object whose kind shows a Ready condition', async () => {
    const jsonPath = '.status.conditions[?(@.type=="Ready")].status';
    const objects = [
      crd('Plain'),
      crd('Till', {
        subresources: { status: {} },
        additionalPrinterColumns: [{ name: 'Ready', type: 'string', jsonPath }],
      }),
      custom('Plain', 'a'),
      custom('Till', 'a'),
    ];
    expect((await verdicts(...objects)).slice(2)).toEqual([
      'Ready',
      'Pending Its controller has not reported on it.',
    ]);

    for (const [type, state] of [
      ['Issuing', /^Pending/],
      ['Ready', /^Ready/],
    ]) {
      const status = { conditions: [{ type, status: 'True' }] };
      await kubectl([
        ...['patch', 'till/a', '--subresource=status', '--type=merge'],
        `--patch=${JSON.stringify({ status })}`,
      ]);
      expect((await verdicts(...objects))[3]).toMatch(state);
    }
  });

  it('fails a Deployment whose pods are refused, with the refusal', async () => {
    const content = textOf(
      workload('Deployment', 'lost', podSpec({}, { serviceAccountName: 'no' })),
    );
    await admin.applyManifests(name, { content, inventory: 'lost' });

    await eventually(async () =>
      expect(
        (
          await admin.getInventory(name, 'lost', { waitFor: '20s' })
        ).objects,
      ).toMatchObject([
        {
          state: 'Failed',
          message: expect.stringContaining('serviceaccount "no" not found'),
        },
      ]),
    );
  });

  // This comes last, because an unavailable API holds up the deletion of every namespace.
  it('names an API that is not available', async () => {
    const service = object('APIService', 'v1.stock.example.com', {
      spec: {
        group: 'stock.example.com',
        version: 'v1',
        groupPriorityMinimum: 100,
        versionPriority: 100,
        insecureSkipTLSVerify: true,
        service: { namespace: 'default', name: 'not-there' },
      },
    });
    await eventually(async () =>
      expect(await verdicts(service)).toEqual([
        expect.stringMatching(/^Pending service\/not-there .* is not present/),
      ]),
    );

    const item = { ...object('Item', 'a'), apiVersion: 'stock.example.com/v1' };
    await eventually(async () =>
      expect(await refusalOf([object('ConfigMap', 'a'), item])).toMatch(
        /^409 app.yaml, line 3: the cluster's API stock.example.com\/v1 is not available/,
      ),
    );
  });
});
