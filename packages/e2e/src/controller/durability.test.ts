import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  CLUSTER_TIMEOUT_MS,
  createReadyCluster,
  eventually,
  hostKubectl,
  type Kubectl,
  kubectlFor,
  startDeleting,
  volumesOf,
  waitForPhase,
  slowStoryOn,
} from '../harness';
import { deployWeb, fetchWebFromInside } from '../harness/workload';

const patiently = { timeoutMs: CLUSTER_TIMEOUT_MS };

describe.each(slowStoryOn('kubernetes'))(
  'a persistent %s cluster',
  distribution => {
    let cluster: Cluster;
    let kubectl: Kubectl;

    const onHost = (...args: string[]) =>
      hostKubectl([`--namespace=${cluster.status.namespace}`, ...args]);
    const nodeUid = () =>
      kubectl(['get', 'node', 'worker-0', '--output=jsonpath={.metadata.uid}']);
    const nodeNames = async () =>
      (await admin.listNodes(cluster.name)).items.map(
        node => `${node.name} ${node.status}`,
      );

    beforeAll(async () => {
      cluster = await createReadyCluster({
        distribution,
        workers: { count: 1 },
        network: { serviceCidr: '10.60.0.0/20' },
      });
      kubectl = await kubectlFor(cluster.name);
      await deployWeb(kubectl, 'hello');
      await fetchWebFromInside(kubectl);
    });
    afterAll(() => startDeleting(cluster.name));

    it('sends its pods to its own API', async () => {
      const probe = [
        'exec',
        'client',
        '--',
        'sh',
        '-c',
        'nc -w 3 $KUBERNETES_SERVICE_HOST 443 -e true && echo $KUBERNETES_SERVICE_HOST',
      ];
      expect(await kubectl(probe)).toBe('10.60.0.1\n');
    });

    it.each(['server-0', 'datastore-0', 'worker-0'])(
      'loses nothing when %s is deleted',
      async pod => {
        const node = await nodeUid();
        await kubectl([
          'create',
          'secret',
          'generic',
          pod,
          `--from-literal=kept=${pod}`,
        ]);

        await onHost('delete', 'pod', pod);

        await eventually(
          () =>
            onHost(
              'wait',
              `pod/${pod}`,
              '--for=condition=Ready',
              '--timeout=60s',
            ),
          patiently,
        );
        await waitForPhase(cluster.name, 'Ready');
        await eventually(async () => {
          expect(
            atob(
              await kubectl([
                'get',
                'secret',
                pod,
                '--output=jsonpath={.data.kept}',
              ]),
            ),
          ).toBe(pod);
          expect(await nodeUid()).toBe(node);
          expect(
            await kubectl([
              'exec',
              'client',
              '--',
              'timeout',
              '3',
              'wget',
              '-qO-',
              'http://web',
            ]),
          ).toBe('hello\n');
        }, patiently);
        expect(await nodeNames()).toEqual(['worker-0 Ready']);
      },
    );

    it('scales its workers, and leaves no Node or volume behind', async () => {
      await admin.updateCluster(cluster.name, { workers: { count: 2 } });
      await waitForPhase(cluster.name, 'Ready');
      expect(await nodeNames()).toEqual(['worker-0 Ready', 'worker-1 Ready']);

      await admin.updateCluster(cluster.name, { workers: { count: 0 } });
      await waitForPhase(cluster.name, 'Ready');
      expect(await nodeNames()).toEqual([]);
      await eventually(async () =>
        expect(await volumesOf(cluster.status.namespace)).toHaveLength(1),
      );
    });
  },
);
