import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createReadyCluster,
  deleteCluster,
  eventually,
  type Kubectl,
  kubectlFor,
  request,
  waitForPhase,
} from '../harness';
import { expectWebhook, runWebhook } from './tunnel';

const DNS_LOG = ['logs', '--namespace=kube-system', 'deployment/coredns'];
const AGENT_EXEC = [
  ...['exec', '--namespace=kube-system', 'daemonset/konnectivity-agent'],
  ...['--container=agent', '--', 'seq', '1'],
];

async function expectLogsAndExecNow(kubectl: Kubectl): Promise<void> {
  expect(await kubectl(DNS_LOG)).toContain('CoreDNS');
  expect(await kubectl(AGENT_EXEC)).toBe('1\n');
}

describe('the tunnel to a worker', () => {
  let cluster: Cluster;
  let kubectl: Kubectl;

  beforeAll(async () => {
    cluster = await createReadyCluster({
      distribution: 'kubernetes',
      workers: { count: 1 },
    });
    kubectl = await kubectlFor(cluster.name);
  });

  afterAll(() => deleteCluster(cluster.name));

  it('carries logs and exec as soon as the cluster is Ready', () =>
    expectLogsAndExecNow(kubectl));

  it("carries requests for a worker's proxy subresource", async () => {
    expect(
      await kubectl(['get', '--raw=/api/v1/nodes/worker-0/proxy/healthz']),
    ).toBe('ok');
  });

  it('carries calls to a webhook and an aggregated API', async () => {
    const namespace = String(cluster.status.namespace);
    const worker = { name: 'worker-0', namespace };

    await runWebhook(kubectl, 'extension', worker, { isAlsoApi: true });

    await expectWebhook(kubectl, 'extension');
    await kubectl([
      ...['wait', 'apiservice/v1.extension.example.com'],
      ...['--for=condition=Available', '--timeout=90s'],
    ]);
    expect(
      await kubectl(['get', '--raw=/apis/extension.example.com/v1']),
    ).toContain('"groupVersion":"extension.example.com/v1"');
  });

  it("is back when the cluster is Ready after a sleep, and the kubelet gets a certificate with the worker's new address", async () => {
    await admin.updateCluster(cluster.name, { sleeping: true });
    await waitForPhase(cluster.name, 'Sleeping');
    await admin.updateCluster(cluster.name, { sleeping: false });
    await waitForPhase(cluster.name, 'Ready', { timeoutMs: 300_000 });

    await expectLogsAndExecNow(kubectl);
    await eventually(() => expectWebhook(kubectl, 'extension'));
    await eventually(async () =>
      expect(
        await kubectl([
          ...['get', 'certificatesigningrequests'],
          '--field-selector=spec.signerName=kubernetes.io/kubelet-serving',
          '--output=jsonpath={..conditions[*].type}',
        ]),
      ).toBe('Approved Approved'),
    );
  });
});

it.each(['NodePort', 'ClusterIP'] as const)(
  'reaches a worker with %s exposure',
  async type => {
    const { name } = await createReadyCluster({
      distribution: 'kubernetes',
      workers: { count: 1 },
      exposure: { type },
    });

    const { items } = await admin.listPods(name, { namespace: 'kube-system' });
    const dns = items.find(pod => pod.name.startsWith('coredns-'));
    const path = `/clusters/${name}/pods/kube-system/${dns?.name}/logs`;
    expect((await request('admin', 'GET', path)).body).toContain('CoreDNS');
    await deleteCluster(name);
  },
);
