import type { JsonObject } from '@backstage/types';
import { testSettings } from '../__testUtils__/testSettings';

const MANIFESTS = { manifests: [{ inline: 'hunter2' }] };
const HELM = {
  repository: { url: 'https://charts.test' },
  chart: 'a',
  version: '1.0.0',
};

const entry = (fields: JsonObject) => ({ a: fields });
const chart = (fields: JsonObject) => entry({ helm: { ...HELM, ...fields } });
const needing = (...dependsOn: string[]) => ({ ...MANIFESTS, dependsOn });

describe('the add-on catalog', () => {
  it('suits both distributions and needs nothing, unless it says so', () => {
    expect(testSettings({ addons: entry(MANIFESTS) }).addons.get('a')).toEqual({
      ...MANIFESTS,
      distributions: ['k3s', 'kubernetes'],
      dependsOn: [],
    });
  });

  it.each<JsonObject>([
    entry({ manifests: [{ url: 'https://a.test/a.yaml' }, { secret: 'a' }] }),
    entry({ helm: HELM, values: { a: { b: [1] } }, openValues: ['a.b'] }),
    chart({
      repository: {
        url: 'oci://a.test:5000/charts',
        plainHttp: true,
        credentialsSecret: 'a',
      },
      timeout: '1h',
    }),
    { a: needing('b', 'c'), b: needing('d'), c: needing('d'), d: MANIFESTS },
    { ['a'.repeat(53)]: MANIFESTS },
  ])('is taken as it is (%#)', addons => {
    expect(Object.fromEntries(testSettings({ addons }).addons)).toMatchObject(
      addons,
    );
  });

  it("drops the slash at the end of a repository's URL", () => {
    const { helm } = testSettings({
      helm: { repositories: { a: { url: 'oci://a.test/charts/' } } },
    });
    expect(helm.repositories.a.url).toBe('oci://a.test/charts');
  });

  it.each<[string, JsonObject]>([
    ['App: must be a DNS label', { App: MANIFESTS }],
    [`${'a'.repeat(54)}: `, { ['a'.repeat(54)]: MANIFESTS }],
    ['a: needs exactly one of manifests, helm and preset', entry({})],
    ['a: needs exactly one of', entry({ ...MANIFESTS, helm: HELM })],
    [
      'a: can have values only with a chart',
      entry({ ...MANIFESTS, values: { a: 'hunter2' } }),
    ],
    [
      'a: can have values only with a chart',
      entry({ ...MANIFESTS, openValues: ['a'] }),
    ],
    [
      'a: can have values only with a chart',
      entry({
        preset: { name: 'cloud-node-manager', image: 'a' },
        values: { a: 'hunter2' },
      }),
    ],
    ['a.manifests: ', entry({ manifests: [] })],
    ['a.manifests.0: needs exactly one of', entry({ manifests: [{}] })],
    [
      'a.manifests.0: needs exactly one of',
      entry({ manifests: [{ inline: 'hunter2', secret: 'a' }] }),
    ],
    ['a.manifests.0.url: ', entry({ manifests: [{ url: 'a.yaml' }] })],
    ['a.distributions.0: ', entry({ ...MANIFESTS, distributions: ['k0s'] })],
    [
      'a.namespace: must be a DNS label',
      entry({ ...MANIFESTS, namespace: 'A' }),
    ],
    ['a.helm.chart: ', chart({ chart: '../a' })],
    ['a.helm.version: is required', chart({ version: undefined })],
    ['a.helm.version: must be one exact', chart({ version: '^1.0.0' })],
    ['a.helm.timeout: must be a duration', chart({ timeout: '2h' })],
    [
      'a.helm.repository.url: must be an https',
      chart({ repository: { url: 'file:///charts' } }),
    ],
    [
      'a.helm.repository.url: must be an https',
      chart({ repository: { url: 'charts' } }),
    ],
    [
      'a.helm.repository.url: must hold no credentials',
      chart({ repository: { url: 'https://a:hunter2@a.test' } }),
    ],
    [
      'a.helm.repository.url: must hold no credentials',
      chart({ repository: { url: 'https://:hunter2@a.test' } }),
    ],
    ['a.dependsOn: "b" is not an add-on', { a: needing('b') }],
    [
      'a.dependsOn: "constructor" is not an add-on',
      { a: needing('constructor') },
    ],
    ['a.dependsOn: goes round in a circle: a, a', { a: needing('a') }],
    [
      'a.dependsOn: goes round in a circle: a, b, c, b',
      { a: needing('b'), b: needing('c'), c: needing('b') },
    ],
  ])('says "%s", and quotes no secret (%#)', (problem, addons) => {
    const read = () => testSettings({ addons });
    expect(read).toThrow(`Invalid edgeCluster config. addons.${problem}`);
    expect(read).not.toThrow('hunter2');
  });
});
