import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  createReadyCluster,
  eventually,
  hostKubectl,
  kubectlFor,
  waitForPhase,
} from '../harness';
import { conditionOf } from '../support/status';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin, stopTestBackend } from './support/testBackend';

const runner = usePodRunner();
const PROXY = ['daemonset/kube-proxy', '--namespace=kube-system'];

async function markAsOfEarlierRelease({ status }: Cluster) {
  const secret = ['secret/applied-config', `--namespace=${status.namespace}`];
  const { data } = await hostKubectl.json<{ data: Record<string, string> }>([
    'get',
    ...secret,
  ]);
  const config = { ...JSON.parse(atob(data['config.json'])), release: '0.1.0' };
  const stringData = { 'config.json': JSON.stringify(config) };
  await hostKubectl([
    'patch',
    ...secret,
    `--patch=${JSON.stringify({ stringData })}`,
  ]);
}

it("leaves a cluster's system pods alone until a new release has its turn there", async () => {
  await putNode('node');
  await startPlugin({ distributions: offering() });
  const clusters = await Promise.all([
    createReadyCluster(),
    createReadyCluster(),
  ]);
  const kubectls = await Promise.all(
    clusters.map(({ name }) => kubectlFor(name)),
  );
  await stopTestBackend();
  await Promise.all(clusters.map(markAsOfEarlierRelease));
  await Promise.all(kubectls.map(kubectl => kubectl(['delete', ...PROXY])));
  runner.holds = () => true;

  await startPlugin({
    distributions: offering(),
    profiles: { default: { gcPercent: 50 } },
  });

  const index = await eventually(async () => {
    const now = await Promise.all(
      clusters.map(({ name }) => admin.getCluster(name)),
    );
    const reasons = now.map(
      cluster => conditionOf(cluster, 'ConfigCurrent')?.reason,
    );
    expect(reasons).toContain('RolloutWaiting');
    return reasons.indexOf('RolloutWaiting');
  });
  await waitForPhase(clusters[index].name, 'Ready');
  await expect(kubectls[index](['get', ...PROXY])).rejects.toThrow('not found');

  runner.holds = () => false;
  await eventually(() => kubectls[index](['get', ...PROXY]), {
    timeoutMs: 120_000,
  });
});
