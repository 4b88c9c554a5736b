import { resolvePackagePath } from '@backstage/backend-plugin-api';
import { ConfigReader } from '@backstage/config';
import { ConfigSchema, loadConfigSchema } from '@backstage/config-loader';
import type { JsonObject } from '@backstage/types';
import { z } from 'zod';
import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import { isRecord } from '../util/json';
import { readSettings, settingsSchema } from './readSettings';

const IN_CLUSTER = { inCluster: true };
const BY_URL = { url: 'https://host.example.com/k8s/c-1', token: 'hunter2' };

const host = (fields: JsonObject) => ({ hosts: { a: fields } });
const profile = (fields: JsonObject) => ({ profiles: { a: fields } });

describe('readSettings', () => {
  it('needs only one host, and then grants nothing', () => {
    const settings = testSettings(host(IN_CLUSTER));
    expect(settings).toMatchObject({
      defaultHost: 'a',
      defaultProfile: 'default',
      admins: [],
      access: { services: [] },
      catalog: { namespace: 'default' },
      limits: {
        maxWorkers: 10,
        maxStorageSize: '20Gi',
        defaultKubeconfigTtl: '8h',
        maxKubeconfigTtl: '7d',
        defaultJoinTokenTtl: '1h',
        maxJoinTokenTtl: '7d',
        maxRestrictedJoinTokenTtl: '365d',
      },
      addons: new Map(),
      addonCheckMs: 60_000,
      addonBatchSize: 5,
    });
    expect(settings.helm.repositories).toEqual({});
    expect(settings.profiles.get('default')).toMatchObject({
      podNetwork: 'vxlan',
      k3sDisable: ['metrics-server'],
      workerIdleTime: '10m',
      workerDrainTime: '5m',
    });
    expect(defaultHostOf(settings)).toMatchObject({
      name: 'a',
      addressRanges: [],
      namespace: 'edge-cluster-system',
      applyCrd: true,
      tenantRoute: 'auto',
      exposure: { type: 'LoadBalancer' },
      workerPods: { allowedOwners: [] },
    });
  });

  it.each<JsonObject>([
    { kubeconfig: 'host.yaml' },
    { context: 'kind' },
    { kubeconfig: 'host.yaml', context: 'kind', inCluster: false },
    { ...BY_URL, caFile: 'ca.crt' },
    { ...BY_URL, url: 'https://[2001:db8::1]:6443' },
  ])('takes the host %j', fields => {
    expect(defaultHostOf(testSettings(host(fields)))).toMatchObject(fields);
  });

  it.each([
    [['b', 'a'], undefined, 'b'],
    [['b', 'default'], undefined, 'default'],
    [['default', 'b'], 'b', 'b'],
  ])('of %j, with %s chosen, defaults to %s', (names, chosen, expected) => {
    const each = (value: JsonObject) =>
      Object.fromEntries(names.map(name => [name, value]));
    expect(
      testSettings({
        hosts: each(IN_CLUSTER),
        profiles: each({}),
        defaultHost: chosen,
        defaultProfile: chosen,
      }),
    ).toMatchObject({ defaultHost: expected, defaultProfile: expected });
  });

  it('tidies owners, tokens and what YAML does not read as text', () => {
    const settings = testSettings({
      ...host({
        ...BY_URL,
        token: 'hunter2\n',
        workerPods: { allowedOwners: ['*', 'Retail'] },
      }),
      ...profile({
        nodeSelector: { edge: true },
        resources: { server: { limits: { cpu: 0.5 } } },
      }),
      admins: ['user:Ada'],
      access: { services: [{ subject: 'ci', owners: ['retail'] }] },
    });
    expect(settings.admins).toEqual(['user:default/ada']);
    expect(settings.access.services[0].owners).toEqual([
      'group:default/retail',
    ]);
    expect(defaultHostOf(settings)).toMatchObject({
      token: 'hunter2',
      workerPods: { allowedOwners: ['*', 'group:default/retail'] },
    });
    expect(settings.profiles.get('a')).toMatchObject({
      nodeSelector: { edge: 'true' },
      resources: { server: { limits: { cpu: '0.5' } } },
    });
  });

  it("cuts a kubeconfig's default life to the maximum", () => {
    const { limits } = testSettings({ limits: { maxKubeconfigTtl: '1h' } });
    expect(limits.defaultKubeconfigTtl).toBe('1h');
  });

  it("cuts a join token's default life to the maximum", () => {
    const { limits } = testSettings({ limits: { maxJoinTokenTtl: '5m' } });
    expect(limits.defaultJoinTokenTtl).toBe('5m');
  });

  it('says what is missing without any config', () => {
    expect(() => readSettings(new ConfigReader({}))).toThrow(
      'Invalid edgeCluster config. hosts: is required',
    );
  });

  it.each<[string, JsonObject]>([
    ['hosts: needs at least one', { hosts: {} }],
    ['hosts.North: must be a DNS label', { hosts: { North: IN_CLUSTER } }],
    ['hosts.a: needs exactly one of', host({})],
    ['hosts.a: needs exactly one of', host({ inCluster: false })],
    ['hosts.a: needs exactly one of', host({ ...BY_URL, ...IN_CLUSTER })],
    ['hosts.a: needs exactly one of', host({ ...BY_URL, context: 'kind' })],
    ['hosts.a: needs url and token', host({ url: BY_URL.url })],
    ['hosts.a: needs url and token', host({ ...IN_CLUSTER, token: 'hunter2' })],
    [
      'hosts.a.url: must be an https',
      host({ ...BY_URL, url: 'http://a.test' }),
    ],
    ['hosts.a.token: ', host({ ...BY_URL, token: ' ' })],
    ['hosts.a.tokn: is not a known', host({ ...IN_CLUSTER, tokn: 'hunter2' })],
    ['hosts.a.namespace: must be a DNS', host({ ...BY_URL, namespace: 'A' })],
    ['hosts.a.tenantRoute: ', host({ ...BY_URL, tenantRoute: 'vpn' })],
    [
      'hosts.a.exposure.nodeAddress: must be',
      host({ ...BY_URL, exposure: { nodeAddress: 'a.test:80' } }),
    ],
    [
      'hosts.a.workerPods.allowedOwners.0: must be a group or user',
      host({ ...BY_URL, workerPods: { allowedOwners: ['api:tills'] } }),
    ],
    ['defaultHost: must name one', { defaultHost: 'constructor' }],
    ['defaultProfile: must name one', { defaultProfile: 'large' }],
    ['profiles: needs at least one', { profiles: {} }],
    ['profiles.a.apiPort: ', profile({ apiPort: 65_536 })],
    ['profiles.a.tunnelPort: must differ', profile({ apiPort: 8132 })],
    ['profiles.a.tunnelPort: must not be 6443', profile({ tunnelPort: 6443 })],
    ['profiles.a.workerStorageSize: ', profile({ workerStorageSize: '1GB' })],
    [
      'profiles.a.resources.worker.limits.memory: must be a quantity',
      profile({ resources: { worker: { limits: { memory: '1GB' } } } }),
    ],
    [
      'profiles.a.serverArgs.apiServer.--v: must be a flag name',
      profile({ serverArgs: { apiServer: { '--v': 2 } } }),
    ],
    [
      'profiles.a.tolerations.0.effect: ',
      profile({ tolerations: [{ effect: 'Never' }] }),
    ],
    [
      'distributions.k3s.versions.0.version: must be a k3s version',
      { distributions: { k3s: { versions: [{ version: 'v1.34.10-k3s1' }] } } },
    ],
    [
      'distributions.kubernetes.versions.0.version: must be a Kubernetes',
      { distributions: { kubernetes: { versions: [{ version: '1.34.3' }] } } },
    ],
    [
      'hosts.a.addressRanges.0: ',
      host({ ...BY_URL, addressRanges: ['10.0.0.0'] }),
    ],
    ['profiles.a.podNetwork: ', profile({ podNetwork: 'calico' })],
    ['profiles.a.k3sDisable.0: ', profile({ k3sDisable: ['flannel'] })],
    [
      'profiles.a.workerIdleTime: must be a duration',
      profile({ workerIdleTime: '0s' }),
    ],
    ['addonCheckInterval: must be a duration', { addonCheckInterval: '2d' }],
    ['addonBatchSize: ', { addonBatchSize: 0 }],
    [
      'limits.maxJoinTokenTtl: must be a duration',
      { limits: { maxJoinTokenTtl: '0s' } },
    ],
    ['admins.0: must be a group or user', { admins: ['*'] }],
    [
      'access.services.0.owners: is required',
      { access: { services: [{ subject: 'ci' }] } },
    ],
    ['limits.maxWorkers: ', { limits: { maxWorkers: -1 } }],
    [
      'limits.maxKubeconfigTtl: must be at least 10m',
      { limits: { maxKubeconfigTtl: '9m' } },
    ],
    [
      'limits.defaultKubeconfigTtl: must be a duration',
      { limits: { defaultKubeconfigTtl: 'soon' } },
    ],
  ])('says "%s", and quotes no token (%#)', (problem, config) => {
    const read = () => testSettings(config);
    expect(read).toThrow(`Invalid edgeCluster config. ${problem}`);
    expect(read).not.toThrow('hunter2');
  });
});

describe('config.d.ts', () => {
  let schema: ConfigSchema;

  beforeAll(async () => {
    schema = await loadConfigSchema({
      dependencies: [],
      excludePackageDependencies: true,
      packagePaths: [
        resolvePackagePath(
          '@edge-cluster/backstage-plugin-edge-cluster-backend',
          'package.json',
        ),
      ],
    });
  }, 60_000);

  /** The path of each key in a JSON schema, with "!" after those that are required. */
  function keysOf(node: unknown, root: unknown, path = ''): string[] {
    if (!isRecord(node)) {
      return [];
    }
    if (typeof node.$ref === 'string') {
      const target = node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, key) => (parent as JsonObject)[key], root);
      return keysOf(target, root, path);
    }
    const required = (node.required ?? []) as string[];
    const variants = (node.anyOf ?? node.oneOf ?? []) as unknown[];
    const keys = [
      ...variants.flatMap(variant => keysOf(variant, root, path)),
      ...Object.entries(node.properties ?? {}).flatMap(([key, child]) => [
        `${path}/${key}${required.includes(key) ? '!' : ''}`,
        ...keysOf(child, root, `${path}/${key}`),
      ]),
      ...keysOf(node.items, root, `${path}/*`),
      ...keysOf(node.additionalProperties, root, `${path}/*`),
    ];
    return [...new Set(keys)].sort();
  }

  it('declares exactly the keys that are read', () => {
    const { schemas } = schema.serialize() as { schemas: JsonObject[] };
    const declared = schemas[0].value;
    const read = z.toJSONSchema(
      z.object({ edgeCluster: settingsSchema.optional() }),
      { io: 'input' },
    );
    const keys = keysOf(declared, declared);
    expect(keys).toContain('/edgeCluster/profiles/*/tolerations/*/effect');
    expect(keys).toContain('/edgeCluster/addons/*/preset/nodeGroups/*/max!');
    expect(keys).toEqual(keysOf(read, read));
  });

  it('marks the secrets, and shows the browser nothing', () => {
    const secretAddons = {
      a: { manifests: [{ inline: 'hunter4' }] },
      b: { values: { db: { password: 'hunter5' } } },
    };
    const edgeCluster = {
      addons: { ...secretAddons, b: { ...secretAddons.b, namespace: 'db' } },
      ...host(BY_URL),
      ...profile({ apiPort: 443, serverEnv: { HTTPS_PROXY: 'hunter3' } }),
    };
    const visibleAs = (visibility: 'secret' | 'frontend') =>
      schema.process([{ context: 'test', data: { edgeCluster } }], {
        visibility: [visibility],
      })[0].data;
    expect(visibleAs('secret')).toEqual({
      edgeCluster: {
        addons: secretAddons,
        ...host({ token: 'hunter2' }),
        ...profile({ serverEnv: { HTTPS_PROXY: 'hunter3' } }),
      },
    });
    expect(visibleAs('frontend')).toEqual({});
  });
});
