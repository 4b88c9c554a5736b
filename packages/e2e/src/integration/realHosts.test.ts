// Each kind of host is made of what the backend can see of one: its Nodes, its Services' addresses, its APIs and its admission.
import dns from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoRoot } from '@edge-cluster/dev';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createCluster,
  eventually,
  GUESTS,
  hostKubectl,
  request,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
} from '../harness';
import { networkOf, partOf, storedIn } from '../isolation/storedObjects';
import { admissionPolicy } from '../support/admissionPolicy';
import { applyCluster } from '../support/applyCluster';
import { HostProxy } from '../support/HostProxy';
import { waitForReason } from '../support/status';
import { applyToHost, giveAddress, putNode } from './support/host';
import { offering, PodRunner } from './support/PodRunner';
import {
  hostConnection,
  startPlugin,
  stopTestBackend,
} from './support/testBackend';

const NODE = '127.0.0.7';

async function refusalOf(fields: object): Promise<string> {
  const body = { name: uniqueName(), owner: GUESTS, ...fields };
  return (await request('guest', 'POST', '/clusters', body)).body.error
    ?.message;
}

const balancersOf = async (cluster: Cluster) =>
  (await storedIn<{ spec: { type: string } }>(cluster, 'services')).filter(
    ({ spec }) => spec.type === 'LoadBalancer',
  );

describe("a k3s host, whose load balancer answers at its node's address", () => {
  const labels = { 'node-role.kubernetes.io/control-plane': 'true' };

  beforeAll(async () => {
    const apiPort = Number(new URL((await hostConnection()).url).port);
    await putNode('node', { address: NODE, labels });
    await startPlugin({ profiles: { default: {}, clashing: { apiPort } } });
  });

  it("gives the host's API its port back, if the balancer could not be told in advance", async () => {
    const cluster = await createCluster({
      profile: 'clashing',
      sleeping: true,
    });

    await giveAddress(cluster.status.namespace, 'api', { ip: NODE });

    await waitForReason(cluster.name, 'HostPortTaken');
    expect(await balancersOf(cluster)).toEqual([]);
    await admin.updateCluster(cluster.name, { description: 'Again' });
    await waitForPhase(cluster.name, 'Failed');
    expect(await balancersOf(cluster)).toEqual([]);
    await admin.updateCluster(cluster.name, { exposure: { type: 'NodePort' } });
    await waitForPhase(cluster.name, 'Sleeping');
  });

  it("never makes a Service on the port of the host's API", async () => {
    await putNode('node', { address: NODE, labels, providerID: 'k3s://node' });
    await eventually(async () =>
      expect((await admin.checkHost('default')).items).toContainEqual(
        expect.objectContaining({
          name: 'loadBalancer',
          message: expect.stringContaining('k3s'),
        }),
      ),
    );

    expect(await refusalOf({ profile: 'clashing' })).toContain(
      "is that of the host's API",
    );
    const applied = await waitForReason(
      await applyCluster({ profile: 'clashing' }),
      'HostPortTaken',
    );
    expect(await balancersOf(applied)).toEqual([]);
  });

  it.each(['NodePort', 'ClusterIP'] as const)(
    'keeps the Service of a %s cluster that is changed to that port',
    async type => {
      const cluster = await createCluster({
        profile: 'clashing',
        sleeping: true,
        exposure: { type },
      });
      await waitForPhase(cluster.name, 'Sleeping');
      const before = await storedIn(cluster, 'services');
      const patch = { exposure: { type: 'LoadBalancer' } };

      const { body } = await request(
        'admin',
        'PATCH',
        `/clusters/${cluster.name}`,
        patch,
      );
      expect(body.error.message).toContain("is that of the host's API");
      await hostKubectl([
        ...[
          'patch',
          `edgecluster/${cluster.name}`,
          `--namespace=${SYSTEM_NAMESPACE}`,
        ],
        ...['--type=merge', `--patch=${JSON.stringify({ spec: patch })}`],
      ]);

      await waitForReason(cluster.name, 'HostPortTaken');
      expect(await storedIn(cluster, 'services')).toEqual(before);
    },
  );

  it('has room for one cluster with one server on the default port, and any number on node ports', async () => {
    expect(await refusalOf({ servers: 3 })).toContain(
      'needs an address of its own',
    );
    const first = await createCluster({ sleeping: true });
    expect(await refusalOf({})).toContain(
      'another Service has the port 7443. Use NodePort',
    );
    await giveAddress(first.status.namespace, 'api', { ip: NODE });
    expect((await waitForPhase(first.name, 'Sleeping')).status.endpoint).toBe(
      `https://${NODE}:7443`,
    );

    await eventually(async () =>
      expect((await admin.checkHost('default')).items).toContainEqual(
        expect.objectContaining({ name: 'ports', status: 'Fail' }),
      ),
    );
    expect(
      await refusalOf({ sleeping: true, exposure: { type: 'NodePort' } }),
    ).toBeUndefined();
    await hostKubectl([
      'delete',
      'service/api',
      `--namespace=${first.status.namespace}`,
    ]);
  });
});

// Its clusters sleep, so nothing dials these addresses.
describe('a cloud whose balancers have only names, inside its own range', () => {
  const answers: Record<string, string[]> = {};
  let cluster: Cluster;

  beforeAll(async () => {
    const lookup = async (name: string) =>
      (answers[name] ?? []).map(address => ({ address, family: 4 }));
    jest.spyOn(dns, 'lookup').mockImplementation(lookup as never);
    await startPlugin({
      host: {
        addressRanges: ['192.0.2.0/24'],
        exposure: { loadBalancerClass: 'example.com/nlb' },
      },
    });
  });
  afterAll(() => jest.restoreAllMocks());

  it('gives three k3s servers an address each, which their workers may reach', async () => {
    cluster = await createCluster({
      servers: 3,
      sleeping: true,
      workers: { count: 1 },
    });
    for (const [index, name] of ['api', 'api-0', 'api-1', 'api-2'].entries()) {
      answers[`${name}.elb.invalid`] = [
        `192.0.2.${10 + index}`,
        `192.0.2.${20 + index}`,
      ];
      await giveAddress(cluster.status.namespace, name, {
        hostname: `${name}.elb.invalid`,
      });
    }

    await waitForPhase(cluster.name, 'Sleeping');

    const network = await networkOf(cluster);
    const worker = partOf(cluster, 'worker', '192.0.2.200');
    const reaches = (last: number, port = 7443) =>
      network.allows(worker, { ip: `192.0.2.${last}` }, port);
    expect([10, 11, 12, 13].map(last => reaches(last))).toEqual([
      true,
      true,
      true,
      true,
    ]);
    expect([reaches(14), reaches(10, 22)]).toEqual([false, false]);
  });
});

// Its clusters sleep too, and no machine stands behind its nodes.
describe('a host with no ranges in the config', () => {
  let cluster: Cluster;

  const addNode = (name: string, address: string, podCIDR: string) =>
    hostKubectl(['create', '--filename=-'], {
      input: {
        apiVersion: 'v1',
        kind: 'Node',
        metadata: { name },
        spec: { podCIDR },
        status: { addresses: [{ type: 'InternalIP', address }] },
      },
    });
  const versions = async () =>
    Object.fromEntries(
      (
        await storedIn<{ metadata: { name: string; generation: number } }>(
          cluster,
          'networkpolicies',
        )
      ).map(({ metadata }) => [metadata.name, metadata.generation]),
    );
  async function openTo(part: string, ...addresses: string[]) {
    const network = await networkOf(cluster);
    return addresses.filter(ip =>
      network.allows(partOf(cluster, part, '127.0.0.2'), { ip }, 443),
    );
  }

  afterAll(() => hostKubectl(['delete', 'node/first', 'node/second']));

  it("closes the host's Services, pods and nodes, and follows a new node with one write", async () => {
    await addNode('first', '203.0.113.1', '10.244.0.0/24');
    await startPlugin({
      host: { exposure: { loadBalancerClass: 'example.com/metal' } },
    });
    cluster = await createCluster({ sleeping: true });
    await giveAddress(cluster.status.namespace, 'api', { ip: '127.0.0.8' });
    await waitForPhase(cluster.name, 'Sleeping');
    const service = await hostKubectl([
      'get',
      'service/kubernetes',
      '--output=jsonpath={.spec.clusterIP}',
    ]);
    const addresses = [service, '10.244.9.9', '203.0.113.1', '203.0.113.2'];
    for (const part of ['server', 'worker', 'helm']) {
      expect(await openTo(part, ...addresses)).toEqual(['203.0.113.2']);
    }
    const before = await versions();

    await addNode('second', '203.0.113.2', '10.244.1.0/24');

    await eventually(async () =>
      expect(await openTo('server', ...addresses)).toEqual([]),
    );
    expect(await versions()).toEqual({
      ...before,
      outside: before.outside + 1,
    });
  });

  it('keeps the policies, and goes on with the cluster, while the nodes cannot be read', async () => {
    const before = await versions();
    const proxy = await HostProxy.start();
    proxy.fault = (url, response) =>
      url.pathname.endsWith('/api/v1/nodes') &&
      Boolean(response.writeHead(500).end());
    await startPlugin({
      host: {
        url: proxy.url,
        caData: btoa(proxy.ca),
        exposure: { loadBalancerClass: 'example.com/metal' },
      },
    });

    await admin.updateCluster(cluster.name, { workers: { count: 1 } });

    await eventually(async () =>
      expect(await versions()).toEqual({ ...before, 'worker-api': 1 }),
    );
    await waitForPhase(cluster.name, 'Sleeping');
    await stopTestBackend();
    proxy.close();
  });
});

describe('OpenShift', () => {
  const runner = new PodRunner();

  beforeAll(async () => {
    const group = 'security.openshift.io';
    const plural = 'securitycontextconstraints';
    const schema = { openAPIV3Schema: { type: 'object' } };
    const expression =
      '!object.spec.?securityContext.?runAsUser.hasValue() && !object.spec.?securityContext.?fsGroup.hasValue()';
    await applyToHost(
      {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `${plural}.${group}` },
        spec: {
          ...{
            group,
            scope: 'Cluster',
            names: { plural, kind: 'SecurityContextConstraints' },
          },
          versions: [{ name: 'v1', served: true, storage: true, schema }],
        },
      },
      {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name: 'system:openshift:scc:privileged' },
        rules: [
          {
            apiGroups: [group],
            resources: [plural],
            resourceNames: ['privileged'],
            verbs: ['use'],
          },
        ],
      },
      ...admissionPolicy('restricted-v2', 'pods', [{ expression }]),
    );
    await hostKubectl([
      'wait',
      `crd/${plural}.${group}`,
      '--for=condition=Established',
    ]);
    await hostKubectl([
      'delete',
      'edgeclusters',
      '--all',
      '--all-namespaces',
      '--wait=false',
    ]);
    await runner.start();
    await startPlugin({
      distributions: offering(),
      host: { exposure: { loadBalancerClass: 'example.com/metal' } },
    });
  });
  afterAll(() => runner.stop());

  it('admits the control plane, opens its DNS, and admits workers once deploy/openshift.yaml is applied', async () => {
    expect(await refusalOf({ workers: { count: 1 } })).toContain(
      'Apply deploy/openshift.yaml',
    );
    await hostKubectl(['apply', '--filename=-'], {
      input: readFileSync(join(repoRoot(), 'deploy/openshift.yaml'), 'utf8'),
    });

    const { name } = await eventually(() =>
      createCluster({ workers: { count: 1 } }),
    );

    const cluster = await waitForReason(name, 'NodeJoining');
    const { namespace } = cluster.status;
    const dnsPod = { ip: '127.0.0.53', namespace: 'openshift-dns' };
    const network = await networkOf(cluster);
    expect(
      network.allows(
        partOf(cluster, 'datastore', '127.0.0.2'),
        dnsPod,
        5353,
        'UDP',
      ),
    ).toBe(true);
    expect(
      await hostKubectl([
        ...['auth', 'can-i', 'use', 'securitycontextconstraints/privileged'],
        ...[
          `--namespace=${namespace}`,
          `--as=system:serviceaccount:${namespace}:default`,
        ],
      ]),
    ).toBe('yes\n');
  });
});
