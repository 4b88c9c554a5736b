import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createReadyCluster,
  deleteCluster,
  eventually,
  hostKubectl,
  kubectlFor,
  request,
  type Kubectl,
} from '../harness';
import { LEASE_WEBHOOK } from '../support/deadWebhook';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

usePodRunner();

const object = (kind: string, name: string, fields: object = {}) =>
  JSON.stringify({ apiVersion: 'v1', kind, metadata: { name }, ...fields });
const addon = (name: string, data: object = {}) => ({
  manifests: [{ inline: object('ConfigMap', name, { data }) }],
});

function start(addons: object) {
  return startPlugin({
    distributions: offering(),
    helm: { repositories: { company: { url: 'https://charts.invalid' } } },
    addons: { portainer: { preset: { name: 'portainer' } }, ...addons },
    addonBatchSize: 1,
    addonCheckInterval: '1s',
  });
}

let clusters: Cluster[];

beforeAll(async () => {
  await putNode('node');
  await start({ shop: addon('shop') });
  clusters = await Promise.all(
    [1, 2].map(() => createReadyCluster({ addons: [{ name: 'shop' }] })),
  );
});

// The tests tell one story, in order, and leave one cluster.
describe('a new dependency that fails', () => {
  const catalog = (data: object) => ({
    base: addon('base', data),
    shop: { ...addon('shop'), dependsOn: ['base'] },
  });
  const addonsOf = async ({ name }: Cluster) =>
    (await admin.getCluster(name)).status.addons;
  const halted = (words: string) => [
    { name: 'base', phase: 'Pending', message: expect.stringContaining(words) },
    { name: 'shop', phase: 'Installed', running: true },
  ];

  it('reaches one batch only', async () => {
    await start(catalog({ 'not a key': 'x' }));
    await eventually(async () => {
      if ((await addonsOf(clusters[0]))?.[0].phase === 'Failed') {
        clusters.reverse();
      }
      expect(await addonsOf(clusters[0])).toMatchObject(
        halted(clusters[1].name),
      );
    });
  });

  it('stays halted once the cluster that it failed on is deleted, also after a restart', async () => {
    await deleteCluster(clusters[1].name);
    await start(catalog({ 'not a key': 'x' }));
    const { generation } = await admin.updateCluster(clusters[0].name, {
      description: 'Seen after the restart',
    });
    await eventually(async () =>
      expect((await admin.getCluster(clusters[0].name)).status).toMatchObject({
        observedGeneration: generation,
        addons: halted('a cluster that is gone'),
      }),
    );
  });

  it('goes on once it is corrected', async () => {
    await start(catalog({}));
    await eventually(async () =>
      expect(await addonsOf(clusters[0])).toMatchObject(
        Array(2).fill({ phase: 'Installed', message: '' }),
      ),
    );
  });
});

describe('the cluster that is left', () => {
  let name: string;
  let kubectl: Kubectl;
  beforeAll(async () => {
    ({ name } = clusters[0]);
    kubectl = await kubectlFor(name);
  });
  const post = (content: string) =>
    request('admin', 'POST', `/clusters/${name}/manifests`, { content });

  it('tells how the newest Job of a name has ended, though it is gone', async () => {
    const template = {
      spec: {
        restartPolicy: 'Never',
        containers: [{ name: 'a', image: 'none' }],
      },
    };
    const expectNoJob = async () =>
      expect(await kubectl(['get', 'jobs', '--output=name'])).toBe('');
    // With no node, only a Job that needs no pod can succeed.
    for (const [spec, outcome] of [
      [{ completions: 0 }, { state: 'Ready' }],
      [
        { activeDeadlineSeconds: 1 },
        { state: 'Failed', message: expect.stringContaining('deadline') },
      ],
      [{ suspend: true }, { state: 'Pending' }],
      [{ completions: 0 }, { state: 'Ready' }],
    ] as const) {
      const content = object('Job', 'migrate', {
        apiVersion: 'batch/v1',
        spec: { ...spec, ttlSecondsAfterFinished: 0, template },
      });
      await admin.applyManifests(name, { content });
      if ('suspend' in spec) {
        await kubectl(['wait', 'job/migrate', '--for=condition=Suspended']);
        await kubectl(['delete', 'job/migrate']);
      }
      await eventually(expectNoJob);

      const { objects } = await admin.applyManifests(name, {
        content,
        onlyWait: true,
        waitFor: '2s',
      });
      expect(objects).toMatchObject([outcome]);
    }
  });

  it('gets a password for Portainer, which no answer shows', async () => {
    await admin.updateCluster(name, { addons: [{ name: 'portainer' }] });
    const password = atob(
      await eventually(() =>
        kubectl([
          'get',
          'secret/portainer-admin',
          '--namespace=portainer',
          '--output=jsonpath={.data.password}',
        ]),
      ),
    );
    expect(password).toMatch(/^[\w-]{32}$/);
    expect(JSON.stringify(await admin.getCluster(name))).not.toContain(
      password,
    );
  });

  it('names a broken webhook on namespaces only in the writes that it keeps out', async () => {
    const rule = {
      apiGroups: [''],
      apiVersions: ['v1'],
      operations: ['*'],
      resources: ['namespaces'],
    };
    const webhooks = [
      {
        ...LEASE_WEBHOOK.webhooks[0],
        name: 'policy.example.com',
        rules: [rule],
      },
    ];
    await admin.applyManifests(name, {
      content: JSON.stringify({ ...LEASE_WEBHOOK, webhooks }),
    });

    await eventually(async () =>
      expect(await post(object('Namespace', 'new'))).toMatchObject({
        status: 409,
        body: {
          error: { message: expect.stringContaining('policy.example.com') },
        },
      }),
    );
    expect((await post(object('ConfigMap', 'plain'))).status).toBe(200);
  });

  it.each([
    ['default', false],
    ['missing', true],
  ])('has Helm create the namespace %s: %s', async (namespace, creates) => {
    await admin.installRelease(
      name,
      { namespace, name: 'web' },
      { repository: 'company', chart: 'web' },
    );

    const commands = await hostKubectl([
      ...['get', 'jobs', `--namespace=${clusters[0].status.namespace}`],
      '--output=jsonpath={range .items[*]}{.spec.template.spec.containers[0].command}{"\\n"}{end}',
    ]);
    const command = commands
      .split('\n')
      .find(line => line.includes(`--namespace=${namespace}`));
    expect(command?.includes('--create-namespace')).toBe(creates);
  });
});
