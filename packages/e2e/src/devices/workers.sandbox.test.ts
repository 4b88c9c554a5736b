import { text } from 'node:stream/consumers';
import { lossesOf } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  createReadyCluster,
  eventually,
  startDeleting,
  guest,
  kubectlFor,
  request,
  type Kubectl,
} from '../harness';
import { expectDnsNow } from '../harness/workload';
import { ControlPlane } from '../lifecycle/ControlPlane';
import { fetchFrom, serveFrom } from './pods';

describe.each(['k3s', 'kubernetes'] as const)(
  'a %s cluster with two workers',
  distribution => {
    let name: string;
    let kubectl: Kubectl;

    beforeAll(async () => {
      ({ name } = await createReadyCluster({
        distribution,
        workers: { count: 2 },
      }));
      kubectl = await kubectlFor(name);
    });

    afterAll(() => startDeleting(name));

    it('resolves names as soon as it is Ready, and gave no pod to a node without a network', async () => {
      await expectDnsNow(kubectl);

      expect(
        await kubectl([
          ...['get', 'events', '--all-namespaces'],
          '--field-selector=reason=FailedCreatePodSandBox',
          '--output=jsonpath={..message}',
        ]),
      ).toBe('');
    });

    it('lets a pod on one reach a pod on the other, by the name of its Service', async () => {
      const [page] = await Promise.all([
        fetchFrom(kubectl, 'client', 'worker-0', 'web'),
        serveFrom(kubectl, 'web', 'worker-1'),
      ]);

      expect(page).toBe('hello from web');
    });

    it("resolves the name made from a pod's address", async () => {
      const address = await kubectl([
        'get',
        'pod/web',
        '--output=jsonpath={.status.podIP}',
      ]);
      const host = `${address.replaceAll('.', '-')}.default.pod.cluster.local`;

      expect(
        await fetchFrom(kubectl, 'by-address', 'worker-0', `${host}:8080`),
      ).toBe('hello from web');
    });

    // The stand-in's CoreDNS says nothing about that of k3s.
    if (distribution === 'kubernetes') {
      it("serves CoreDNS's metrics at its Service", async () => {
        expect(
          await fetchFrom(
            kubectl,
            'scraper',
            'worker-0',
            'kube-dns.kube-system:9153/metrics',
          ),
        ).toContain('coredns_dns_requests_total');
      });
    }

    it("serves a pod's log from its kubelet", async () => {
      const log = guest.readLog(name, { namespace: 'default', name: 'client' });

      expect(await text(log)).toContain('hello from web');
    });

    it("neither lists nor revokes the workers' token", async () => {
      const bootstrapTokens = () =>
        kubectl([
          'get',
          'secrets',
          '--namespace=kube-system',
          '--field-selector=type=bootstrap.kubernetes.io/token',
          '--output=name',
        ]);
      const before = await bootstrapTokens();
      const id = /bootstrap-token-(\w+)/.exec(before)?.[1];
      expect(id).toBeDefined();

      expect((await guest.listJoinTokens(name)).items).toEqual([]);
      expect(
        (
          await request(
            'guest',
            'DELETE',
            `/clusters/${name}/join-tokens/${id}`,
          )
        ).status,
      ).toBe(404);
      expect(await bootstrapTokens()).toBe(before);
    });

    it('refuses devices, which cannot route to its workers', async () => {
      const refusal = await guest.createJoinToken(name).catch(error => error);

      expect(lossesOf(refusal)).toMatchObject([{ kind: 'Network' }]);
    });

    it('takes a worker back at a new address, on its first try', async () => {
      const plane = new ControlPlane(await guest.getCluster(name));
      const pods = await plane.pods('worker-0');

      await plane.kubectl(['delete', 'pod/worker-0']);

      await plane.waitForSuccessors(pods);
      await expectDnsNow(kubectl);
      expect((await plane.pods('worker-0'))[0].ip).not.toBe(pods[0].ip);
      expect(await plane.restarts('worker-0')).toBe(0);
    });

    it('gets a Node back that was deleted, once its pod has restarted', async () => {
      const plane = new ControlPlane(await guest.getCluster(name));

      await kubectl(['delete', 'node/worker-1']);
      await plane.kubectl(['delete', 'pod/worker-1']);

      await eventually(
        () => kubectl(['wait', 'node/worker-1', '--for=condition=Ready']),
        { timeoutMs: 180_000 },
      );
      expect(await kubectl(['get', 'nodes', '-o=name'])).toContain('worker-1');
    });
  },
);
