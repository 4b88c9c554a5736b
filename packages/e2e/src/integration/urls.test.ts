import {
  SOURCE_ANNOTATIONS,
  SYNCED_LABELS,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { installGatewayApi } from '@edge-cluster/sandbox';
import {
  type Caller,
  clientFor,
  createCluster,
  env,
  eventually,
  hostKubectl,
  RETAIL,
} from '../harness';
import { applyToHost } from './support/host';
import { startPlugin } from './support/testBackend';

// No syncer and no gateway run here, so the tests write the routes, their namespace and their status.

const apiVersion = 'gateway.networking.k8s.io/v1';
const parentRef = { name: 'apps', namespace: 'default' };
const domain = 'apps.localhost';
const owner = clientFor('retail-member');
let cluster: Cluster;

const hostnameOf = (name: string) => `${name}-0a-${cluster.id}.${domain}`;
const urlsFor = async (caller: Caller) =>
  (await clientFor(caller).listUrls(cluster.name)).items;
const fleetUrlsFor = async (caller: Caller) =>
  (await clientFor(caller).listFleetUrls()).items;

function putGateway(...listeners: object[]): Promise<void> {
  const spec = { listeners };
  return applyToHost({
    apiVersion,
    kind: 'Gateway',
    metadata: parentRef,
    spec,
  });
}

async function putRoute(
  source: string,
  { hostname = '', accepted = 'True', parent = parentRef } = {},
): Promise<void> {
  const [namespace, name] = source.split('/');
  const metadata = {
    name,
    namespace: `${cluster.status.namespace}-pods`,
    labels: { [SYNCED_LABELS.synced]: 'true' },
    annotations: {
      [SOURCE_ANNOTATIONS.namespace]: namespace,
      [SOURCE_ANNOTATIONS.name]: name,
    },
  };
  const spec = { hostnames: [hostname || hostnameOf(name)] };
  await applyToHost({ apiVersion, kind: 'HTTPRoute', metadata, spec });
  const conditions = [{ type: 'Accepted', status: accepted }];
  const status = { parents: [{ parentRef: parent, conditions }] };
  await hostKubectl([
    ...['patch', `httproute/${name}`, `--namespace=${metadata.namespace}`],
    ...['--subresource=status', '--type=merge'],
    `--patch=${JSON.stringify({ status })}`,
  ]);
}

beforeAll(async () => {
  await startPlugin({
    host: {
      whenFull: 'wait',
      sharedNodes: { allowedOwners: [RETAIL] },
      gateway: { ...parentRef, domain, port: 8443 },
    },
  });
  cluster = await createCluster({
    owner: RETAIL,
    workers: { shared: true },
    access: [
      {
        subject: 'group:default/help-desk',
        role: 'view',
        namespaces: ['shop'],
      },
    ],
  });
  await hostKubectl([
    'create',
    'namespace',
    `${cluster.status.namespace}-pods`,
  ]);
});

// The tests tell one story, in order.
describe("a cluster's URLs", () => {
  it('are none while the host lacks the Gateway API', async () => {
    expect(await urlsFor('retail-member')).toEqual([]);
    expect(await fleetUrlsFor('retail-member')).toEqual([]);
    expect((await owner.listClusters()).unavailableHosts).toEqual([]);
  });

  it("are those of the routes that the gateway has accepted, under the cluster's own names", async () => {
    await installGatewayApi(env.hosts.default);
    await putGateway(
      { protocol: 'HTTP' },
      { protocol: 'HTTPS', hostname: `*.other.localhost` },
    );
    await Promise.all([
      putRoute('shop/web'),
      putRoute('back/office'),
      putRoute('shop/refused', { accepted: 'False' }),
      putRoute('shop/elsewhere', { parent: { ...parentRef, name: 'other' } }),
      putRoute('shop/stolen', { hostname: `web-0a-0123456789ab.${domain}` }),
      putRoute('shop/nested', { hostname: `bank.${hostnameOf('web')}` }),
    ]);

    expect(await urlsFor('retail-member')).toEqual([
      {
        namespace: 'back',
        name: 'office',
        url: `http://${hostnameOf('office')}:8443`,
      },
      {
        namespace: 'shop',
        name: 'web',
        url: `http://${hostnameOf('web')}:8443`,
      },
    ]);
  });

  it('are shown only to those who may see their namespace', async () => {
    await eventually(async () =>
      expect(await fleetUrlsFor('retail-member')).toHaveLength(2),
    );

    expect(await urlsFor('help-desk-member')).toMatchObject([{ name: 'web' }]);
    expect(await fleetUrlsFor('help-desk-member')).toMatchObject([
      { cluster: cluster.name, name: 'web' },
    ]);
    await expect(urlsFor('guest')).rejects.toThrow('403');
    expect(await fleetUrlsFor('guest')).toEqual([]);
    expect(await fleetUrlsFor('guests-ci')).toEqual([]);
    expect(
      JSON.stringify(await clientFor('guest').listClusters()),
    ).not.toContain(domain);
  });

  it('use https once a listener offers that for the domain', async () => {
    await putGateway({ protocol: 'HTTPS', hostname: `*.${domain}` });

    await eventually(async () =>
      expect(await urlsFor('help-desk-member')).toMatchObject([
        { url: `https://${hostnameOf('web')}:8443` },
      ]),
    );
  });

  it("follow the routes, and are at most ten in the fleet's list", async () => {
    await hostKubectl([
      ...['delete', 'httproute/office'],
      `--namespace=${cluster.status.namespace}-pods`,
    ]);
    const names = [...'abcdefghij'];
    await Promise.all(names.map(name => putRoute(`shop/${name}`)));

    expect(await urlsFor('retail-member')).toHaveLength(11);
    await eventually(async () =>
      expect((await fleetUrlsFor('admin')).map(({ name }) => name)).toEqual(
        names,
      ),
    );
  });
});
