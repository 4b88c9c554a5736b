import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import { parse, stringify } from 'yaml';
import {
  admin,
  createReadyCluster,
  eventually,
  findEntity,
  kubectlFor,
  request,
  requestBackstage,
  restartBackend,
  RETAIL,
  uniqueName,
  writeTempFile,
} from '../harness';

const readInRepo = (path: string) =>
  readFileSync(join(repoRoot(), path), 'utf8');
const name = uniqueName('stock');
const component = `${name}-till`;

const throughProxy = (method: string, path: string, body?: object) =>
  requestBackstage('contractor', method, `/kubernetes/proxy${path}`, body, {
    'Backstage-Kubernetes-Cluster': name,
  });
const holders = async () =>
  (await admin.listKubeconfigs(name)).items.map(
    ({ issuedTo, role }) => `${issuedTo} ${role}`,
  );

beforeAll(async () => {
  const sample = /```yaml\n([^`]*kubernetesPlugin:[^`]*)```/.exec(
    readInRepo('docs/security.md'),
  );
  const entity = {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Component',
    metadata: { name: component },
    spec: {
      type: 'service',
      lifecycle: 'production',
      owner: RETAIL,
      dependsOn: [`resource:default/${name}`],
    },
  };
  const { locations } = parse(readInRepo('app-config.guest.yaml')).catalog;
  const target = writeTempFile('component.yaml', stringify(entity));
  await restartBackend({
    config: {
      ...parse(String(sample?.[1])),
      catalog: { locations: [...locations, { type: 'file', target }] },
    },
  });
  await createReadyCluster({
    name,
    owner: RETAIL,
    storage: { ephemeral: true },
  });
});

it("shows a component's objects to a stranger, as the manual warns", async () => {
  const kubectl = await kubectlFor(name);
  await kubectl(['apply', '--filename=-'], {
    input: {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: 'prices',
        labels: { 'backstage.io/kubernetes-id': component },
      },
    },
  });
  await eventually(async () => {
    expect(await findEntity(component, 'component')).toBeDefined();
    const { body } = await requestBackstage(
      'contractor',
      'POST',
      '/kubernetes/resources/workloads/query',
      { entityRef: `component:default/${component}`, auth: {} },
    );
    expect(body).toMatchObject({
      items: [
        {
          cluster: { name },
          errors: [],
          resources: expect.arrayContaining([
            {
              type: 'configmaps',
              resources: [
                expect.objectContaining({
                  metadata: expect.objectContaining({ name: 'prices' }),
                }),
              ],
            },
          ]),
        },
      ],
    });
  });
  expect(
    (await request('contractor', 'GET', `/clusters/${name}/pods`)).status,
  ).toBe(403);
});

it('reads no Secret, changes nothing and shows no token', async () => {
  const path = '/api/v1/namespaces/default';
  const answers = await Promise.all([
    throughProxy('GET', `${path}/configmaps/prices`),
    throughProxy('GET', `${path}/secrets`),
    throughProxy('POST', `${path}/configmaps`, { metadata: { name: 'more' } }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 403, 403]);

  const { body } = await requestBackstage<{ items: object[] }>(
    'contractor',
    'GET',
    '/kubernetes/clusters',
  );
  expect(body.items).toContainEqual({ name, authProvider: 'serviceAccount' });
});

it('loses its token once the setting is off', async () => {
  expect(await holders()).toContain('plugin:kubernetes view');
  await restartBackend();
  await eventually(async () =>
    expect(await holders()).toEqual([expect.stringMatching(/ admin$/)]),
  );
});
