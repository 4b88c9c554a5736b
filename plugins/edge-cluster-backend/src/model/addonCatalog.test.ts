import { InputError } from '@backstage/errors';
import type { JsonObject } from '@backstage/types';
import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import fc from 'fast-check';
import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import { assertAddonsAllowed, wantedAddons } from './addonCatalog';
import { withDefaults } from './specRules';

const MANIFESTS = { manifests: [{ secret: 'a' }] };
const CHART = {
  helm: {
    repository: { url: 'https://charts.test' },
    chart: 'a',
    version: '1.0.0',
  },
};

function wanted(catalog: JsonObject, addons: ClusterSpecInput['addons']) {
  const settings = testSettings({ addons: catalog });
  const spec = withDefaults(
    { owner: 'retail', addons },
    settings,
    defaultHostOf(settings),
  );
  assertAddonsAllowed(spec, settings);
  return wantedAddons('store', spec, settings);
}

describe('dependencies', () => {
  it('come along once each, before what needs them', () => {
    const names = [...'abcdef'];
    const graph = fc.tuple(
      ...names.map((_, index) => fc.shuffledSubarray(names.slice(index + 1))),
    );
    fc.assert(
      fc.property(graph, fc.shuffledSubarray(names), (edges, listed) => {
        const catalog = Object.fromEntries(
          names.map((name, index) => [
            name,
            { ...MANIFESTS, dependsOn: edges[index] },
          ]),
        );
        const closure = (name: string): string[] => [
          name,
          ...catalog[name].dependsOn.flatMap(closure),
        ];
        const order = wanted(
          catalog,
          listed.map(name => ({ name })),
        ).map(({ name }) => name);
        expect([...order].sort()).toEqual(
          [...new Set(listed.flatMap(closure))].sort(),
        );
        order.forEach((name, index) => {
          expect(order.slice(0, index)).toEqual(
            expect.arrayContaining(catalog[name].dependsOn),
          );
        });
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it('have their own values, even when listed after what needs them', () => {
    const catalog = {
      app: { ...CHART, dependsOn: ['db'] },
      db: { ...CHART, values: { size: 1 }, openValues: ['size'] },
    };
    expect(
      wanted(catalog, [{ name: 'app' }, { name: 'db', values: { size: 2 } }]),
    ).toMatchObject([
      { name: 'db', values: { size: 1 }, ownValues: { size: 2 } },
      { name: 'app' },
    ]);
    expect(() =>
      wanted(catalog, [
        { name: 'app' },
        { name: 'db', values: { image: 'a' } },
      ]),
    ).toThrow('addons.1.values.image: is not open');
  });

  it.each([
    [
      'constructor',
      '"constructor" is not on offer (on offer: plain, proxy, app)',
    ],
    ['proxy', 'the add-on "proxy" does not suit the distribution k3s'],
    ['app', 'the add-on "proxy" does not suit the distribution k3s'],
  ])('do not let a k3s cluster have %s', (name, problem) => {
    const catalog = {
      plain: MANIFESTS,
      proxy: { ...MANIFESTS, distributions: ['kubernetes'] },
      app: { ...MANIFESTS, dependsOn: ['proxy'] },
    };
    const ask = () => wanted(catalog, [{ name: 'plain' }, { name }]);
    expect(ask).toThrow(InputError);
    expect(ask).toThrow(`addons.1.name: ${problem}`);
  });
});

describe('an entry', () => {
  it.each<[string, JsonObject]>([
    ['default', MANIFESTS],
    ['app', CHART],
    ['shop', { ...CHART, namespace: 'shop' }],
    ['portainer', { preset: { name: 'portainer' } }],
    ['shop', { preset: { name: 'portainer' }, namespace: 'shop' }],
  ])('goes into the namespace %s (%#)', (namespace, app) => {
    expect(wanted({ app }, [{ name: 'app' }])[0].namespace).toBe(namespace);
  });

  it("lays its values over a preset's, and may close what that opens", () => {
    const app = {
      preset: { name: 'portainer' },
      values: { service: { httpPort: 80 } },
      openValues: [],
    };
    expect(wanted({ app }, [{ name: 'app' }])).toMatchObject([
      {
        values: { service: { type: 'ClusterIP', httpPort: 80 } },
        openValues: [],
      },
    ]);
  });
});

describe('open values', () => {
  const app = { ...CHART, openValues: ['replicas', 'service.type', 'ingress'] };
  const set = (values: JsonObject) =>
    wanted({ app }, [{ name: 'app', values }])[0].ownValues;

  it.each<JsonObject>([
    {},
    { replicas: 2, service: { type: 'NodePort' } },
    { replicas: null, service: {} },
    { ingress: { hosts: [{ name: 'a.test' }] } },
  ])('may be %j', values => {
    expect(set(values)).toEqual(values);
  });

  it.each<[string, JsonObject]>([
    ['image', { replicas: 2, image: 'hunter2' }],
    ['image', { image: {} }],
    ['replicasMax', { replicasMax: 2 }],
    ['type', { type: 'hunter2' }],
    ['service.port', { service: { type: 'NodePort', port: 80 } }],
    ['service.replicas', { service: { replicas: 2 } }],
    ['service', { service: null }],
    ['service', { service: 'hunter2' }],
    ['service', { service: [{ type: 'hunter2' }] }],
    ['service.type', { 'service.type': 'hunter2' }],
    ['', { '': 'hunter2' }],
  ])('leave %j closed in %j', (path, values) => {
    expect(() => set(values)).toThrow(
      `addons.0.values.${path}: is not open to users (open: replicas, service.type, ingress)`,
    );
    expect(() => set(values)).not.toThrow('hunter2');
  });

  it('are none unless the entry lists them', () => {
    expect(() =>
      wanted({ app: { ...CHART, values: { a: 1 } } }, [
        { name: 'app', values: { a: 2 } },
      ]),
    ).toThrow('(open: none)');
  });
});
