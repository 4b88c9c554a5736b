import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1LoadBalancerIngress } from '@kubernetes/client-node';
import { testSettings } from '../../__testUtils__/testSettings';
import { testPlan } from '../__testUtils__/testPlan';
import {
  advertising,
  apiAddresses,
  apiService,
  chooseNodeAddress,
} from './apiService';

const IN_HOST = 'api.ec-abc123.svc';
const CLUSTER_IP = { host: '10.96.0.7', port: 7443 };
const SERVICE_SPEC = {
  clusterIP: CLUSTER_IP.host,
  ports: [{ port: 7443, nodePort: 30443 }],
};

interface Situation extends NonNullable<ClusterSpecInput['exposure']> {
  ingress?: V1LoadBalancerIngress[];
  node?: string;
}

function addressesIn({ ingress, node, ...exposure }: Situation) {
  return apiAddresses(
    testPlan({ exposure }),
    { spec: SERVICE_SPEC, status: { loadBalancer: { ingress } } },
    node,
  );
}

describe('apiAddresses', () => {
  it.each<[Situation, string, string, object]>([
    [
      { ingress: [{ ip: '192.0.2.1' }] },
      'https://192.0.2.1:7443',
      '192.0.2.1',
      { host: '192.0.2.1', port: 7443 },
    ],
    [
      { ingress: [{ ip: '2001:db8::1' }] },
      'https://[2001:db8::1]:7443',
      '2001:db8::1',
      CLUSTER_IP,
    ],
    [
      { ingress: [{ hostname: 'lb.test' }] },
      'https://lb.test:7443',
      'lb.test',
      CLUSTER_IP,
    ],
    [
      {
        ingress: [
          { hostname: 'lb.test', ip: '2001:db8::1' },
          { ip: '203.0.113.1' },
        ],
      },
      'https://203.0.113.1:7443',
      '203.0.113.1',
      { host: '203.0.113.1', port: 7443 },
    ],
    [
      { ingress: [{ ip: '127.0.0.1' }] },
      'https://127.0.0.1:7443',
      '127.0.0.1',
      CLUSTER_IP,
    ],
    [
      { hostname: 'mine.test', ingress: [{ ip: '192.0.2.1' }] },
      'https://mine.test:7443',
      '192.0.2.1',
      { host: '192.0.2.1', port: 7443 },
    ],
    [
      { type: 'NodePort', node: '192.0.2.2' },
      'https://192.0.2.2:30443',
      '192.0.2.2',
      { host: '192.0.2.2', port: 30443 },
    ],
    [
      { type: 'NodePort', node: '2001:db8::2' },
      'https://[2001:db8::2]:30443',
      '2001:db8::2',
      CLUSTER_IP,
    ],
    [
      { type: 'NodePort', node: 'node.test', hostname: '2001:db8::3' },
      'https://[2001:db8::3]:30443',
      'node.test',
      CLUSTER_IP,
    ],
    [
      { type: 'NodePort', node: '127.0.0.1' },
      'https://127.0.0.1:30443',
      '127.0.0.1',
      CLUSTER_IP,
    ],
    [{ type: 'ClusterIP' }, `https://${IN_HOST}:7443`, IN_HOST, CLUSTER_IP],
  ])('for %j gives %s', (situation, endpoint, dialled, advertised) => {
    const { port, hostname } = new URL(endpoint);
    const api = addressesIn(situation);
    expect(api).toMatchObject({
      endpoint,
      dial: { host: dialled, port: Number(port) },
      advertised,
    });
    expect(api?.names).toEqual(
      expect.arrayContaining([
        hostname.replace(/[[\]]/g, ''),
        dialled,
        IN_HOST,
        CLUSTER_IP.host,
        '10.53.0.1',
        'kubernetes.default.svc',
        '127.0.0.1',
      ]),
    );
  });

  it.each<Situation>([
    {},
    { ingress: [{}] },
    { hostname: 'mine.test', ingress: [], node: '192.0.2.2' },
    { type: 'NodePort', ingress: [{ ip: '192.0.2.1' }] },
  ])('gives nothing for %j', situation => {
    expect(addressesIn(situation)).toBeUndefined();
  });

  it('gives nothing before the Service has its node port', () => {
    const plan = testPlan({ exposure: { type: 'NodePort' } });
    const spec = { ...SERVICE_SPEC, ports: [{ port: 7443 }] };
    expect(apiAddresses(plan, { spec }, '192.0.2.2')).toBeUndefined();
  });

  it("covers all of a load balancer's addresses, in whatever order", () => {
    const ips = ['192.0.2.2', '2001:db8::1', '192.0.2.1'];
    const ingress = [...ips.map(ip => ({ ip })), { hostname: 'lb.test' }];
    const api = addressesIn({ ingress });
    expect(api?.names).toEqual(expect.arrayContaining([...ips, 'lb.test']));
    expect(addressesIn({ ingress: [...ingress].reverse() })).toEqual(api);
  });
});

describe('apiService', () => {
  const settings = testSettings({
    hosts: {
      default: {
        inCluster: true,
        exposure: { loadBalancerClass: 'new', annotations: { internal: true } },
      },
    },
    profiles: { default: { apiPort: 443 } },
  });

  it("takes the host's class and annotations, and the profile's port", () => {
    expect(apiService(testPlan({}, settings))).toMatchObject({
      metadata: { namespace: 'ec-abc123', annotations: { internal: 'true' } },
      body: {
        spec: {
          loadBalancerClass: 'new',
          ports: [{ port: 443, targetPort: 6443 }],
        },
      },
    });
  });

  it.each(['old', undefined])(
    'keeps the class %s of a load balancer that exists',
    loadBalancerClass => {
      const spec = { type: 'LoadBalancer', loadBalancerClass };
      expect(
        apiService(testPlan({}, settings), { spec }).body.spec,
      ).toMatchObject(spec);
    },
  );

  it('gives no class to another type of Service', () => {
    const plan = testPlan({ exposure: { type: 'NodePort' } }, settings);
    expect(apiService(plan).body.spec).toMatchObject({
      type: 'NodePort',
      loadBalancerClass: undefined,
    });
  });
});

describe("the tunnel's address", () => {
  const distribution = 'kubernetes';
  const ports = [...SERVICE_SPEC.ports, { port: 8132, nodePort: 30132 }];
  const addressesOf = (type: Situation['type'], node?: string) =>
    apiAddresses(
      testPlan({ distribution, exposure: { type, hostname: 'api.test' } }),
      {
        spec: { ...SERVICE_SPEC, ports },
        status: { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } },
      },
      node,
    );

  it.each([
    ['LoadBalancer', '192.0.2.1', 8132],
    ['NodePort', '192.0.2.2', 30132],
    ['ClusterIP', CLUSTER_IP.host, 8132],
  ] as const)('with %s exposure is %s:%d', (type, host, port) => {
    expect(addressesOf(type, '192.0.2.2')?.tunnel?.advertised).toEqual({
      host,
      port,
    });
  });

  it("is the node port again once the node's name has been resolved", () => {
    const api = addressesOf('NodePort', 'node.test');

    expect(api && advertising(api, ['192.0.2.3']).tunnel?.advertised).toEqual({
      host: '192.0.2.3',
      port: 30132,
    });
  });

  it("has the profile's port on the Service, except with k3s or shared nodes", () => {
    const settings = testSettings({
      profiles: { default: { tunnelPort: 9000 } },
    });
    const https = { port: 7443, targetPort: 6443 };
    const specOf = (input: Partial<ClusterSpecInput>) =>
      apiService(testPlan(input, settings)).body.spec;

    expect(specOf({ distribution })).toMatchObject({
      ports: [https, { port: 9000, targetPort: 8132 }],
    });
    expect(specOf({ distribution: 'k3s' })).toMatchObject({ ports: [https] });
    expect(specOf({ distribution, workers: { shared: true } })).toMatchObject({
      ports: [https],
    });
  });
});

describe('chooseNodeAddress', () => {
  const node = (name: string, ready: string, ...types: string[]) => ({
    metadata: { name },
    status: {
      conditions: [{ type: 'Ready', status: ready }],
      addresses: types.map(type => ({ type, address: `${name}/${type}` })),
    },
  });
  const a = node('a', 'True', 'Hostname', 'InternalIP');
  const b = node('b', 'True', 'InternalIP');
  const open = node('open', 'True', 'InternalIP', 'ExternalIP');
  const down = node('down', 'Unknown', 'ExternalIP', 'InternalIP');

  it.each([
    ['the first by name', [b, a], undefined, 'a/InternalIP'],
    ['an external address', [a, open], undefined, 'open/ExternalIP'],
    ['a Ready node', [down, b], undefined, 'b/InternalIP'],
    ['the last choice', [a, b, open], 'b/InternalIP', 'b/InternalIP'],
    [
      'anew when its node is down',
      [a, down],
      'down/ExternalIP',
      'a/InternalIP',
    ],
    ['anew when its node is gone', [a], 'b/InternalIP', 'a/InternalIP'],
    [
      'the same when all are down',
      [down],
      'down/InternalIP',
      'down/InternalIP',
    ],
    ['no mere hostname', [node('c', 'True', 'Hostname')], undefined, undefined],
    ['nothing without nodes', [], 'a/InternalIP', undefined],
  ])('chooses %s', (_what, nodes, previous, address) => {
    expect(chooseNodeAddress(nodes, previous)).toBe(address);
  });
});
