import { readFileSync } from 'node:fs';
import { SYNCER_PORT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Pod } from '@kubernetes/client-node';
import {
  RETAIL,
  bodyOf,
  clientFor,
  env,
  eventually,
  fetchUrl,
  hostKubectl,
  request,
  resetBackend,
  restartBackend,
  slowStoryOn,
  stopBackend,
  uniqueName,
  volumesOf,
  waitForPhase,
  waitUntilGone,
} from '../harness';
import { connects } from '../isolation/connects';
import { deleteNamespace, newNamespaceName } from '../support/extraHosts';
import { processesOf } from '../support/podProcesses';
import { HostSide } from './HostSide';
import {
  IDLE,
  WEB_PORT,
  claim,
  manifest,
  mounting,
  mountingClaim,
  pod,
  serve,
  service,
  workload,
} from './objects';
import { settled, Tenant, verdictOn } from './Tenant';
import { ACCOUNT_DIR, review } from './tokens';

const OWNER = 'retail-member';
const retail = clientFor(OWNER);

/** Its page has a word for each start, which it keeps on a claim. */
const SHOP = [
  claim('shop'),
  service('shop'),
  workload(
    'Deployment',
    'shop',
    `echo start >> /mnt/data/log; ${serve('$(xargs < /mnt/data/log)')}`,
    mountingClaim('shop'),
  ),
  ingress('shop'),
];

/** An Ingress that leads to the Service of its name. */
function ingress(name: string, hosts: unknown[] = [undefined], path = '/') {
  const backend = { service: { name, port: { number: 80 } } };
  const http = { paths: [{ path, pathType: 'Prefix', backend }] };
  return manifest('networking.k8s.io/v1', 'Ingress', name, {
    spec: { rules: hosts.map(host => ({ host, http })) },
  });
}

async function pageAt(url: string): Promise<string> {
  const { status, body } = await fetchUrl(url);
  return status === 200 ? body.trim() : `status ${status}`;
}

function urlsOf(cluster: string, name: string, count = 1): Promise<string[]> {
  return eventually(async () => {
    const urls = (await retail.listUrls(cluster)).items
      .filter(item => item.name === name)
      .map(item => item.url);
    expect(urls).toHaveLength(count);
    return urls;
  });
}

beforeAll(resetBackend);

describe.each(slowStoryOn('k3s'))(
  "an ordinary team's %s cluster on shared nodes",
  distribution => {
    const name = uniqueName();
    const outside = newNamespaceName();
    let host: HostSide;
    let tenant: Tenant;
    let url: string;

    /** Even the host's admin can run no privileged pod in either namespace. */
    const expectNoPrivileges = async () => {
      for (const namespace of [host.namespace, host.podNamespace]) {
        const input = pod(`${namespace}/root`, IDLE, {
          main: { securityContext: { privileged: true } },
        });
        expect(
          await verdictOn(
            hostKubectl(['create', '--dry-run=server', '-f-'], { input }),
          ),
        ).toMatch(/violates PodSecurity.*privileged/);
      }
    };

    beforeAll(async () => {
      const workers = { shared: true };
      const body = { name, owner: RETAIL, distribution, workers };
      bodyOf(await request(OWNER, 'POST', '/clusters', body));
      host = new HostSide(await waitForPhase(name, 'Ready'));
      tenant = await Tenant.of(name, OWNER);
      await tenant.apply(...SHOP, pod('client', IDLE));
      await tenant.rolledOut('deployment', 'shop');
      await tenant.ready('client');
      [url] = await urlsOf(name, 'shop');
    });

    afterAll(() => deleteNamespace(outside));

    it('has namespaces in which the host forbids privileged pods', () =>
      expectNoPrivileges());

    it("serves an Ingress at the name in the Ingress's status", async () => {
      expect(await settled(() => pageAt(url), 'start')).toBe('start');
      expect(await tenant.get('ingress', 'shop', '{.status..hostname}')).toBe(
        new URL(url).hostname,
      );
    });

    it('gives an Ingress no name that its rules ask for', async () => {
      const [taken, free] = [url, url.replace('//', '//free-')];
      const hosts = [taken, free].map(each => new URL(each).hostname);

      // The longer path would win at a name that both have.
      await tenant.apply(
        service('rival'),
        pod('rival', serve('rival')),
        ingress('rival', hosts, '/index.html'),
      );

      const pageOf = (base: string) =>
        pageAt(new URL('/index.html', base).href);
      for (const own of await urlsOf(name, 'rival', 2)) {
        expect(await settled(() => pageOf(own), 'rival')).toBe('rival');
      }
      expect(await pageOf(taken)).toBe('start');
      expect(await pageOf(free)).toBe('status 404');
    });

    it('gives a pod a token that the host refuses', async () => {
      const token = await tenant.sh('client', `cat ${ACCOUNT_DIR}/token`);

      expect((await review(tenant.kubectl, token)).authenticated).toBe(true);
      expect((await review(hostKubectl, token)).authenticated).toBeFalsy();
    });

    it("gives nothing to a pod that mounts a Secret by the host's name for it", async () => {
      const twins = await host.inPodNamespace('get', 'secrets', '-o=name');
      const [twin] = twins.match(/(?<=\/)client.*/) ?? [];
      expect(twin).toBeDefined();
      expect(await host.names('secrets')).toContain('identity');
      const optional = (secretName?: string) => ({
        secret: { secretName, optional: true },
      });

      await tenant.apply(
        pod('curious', 'ls /mnt; find /mnt -type f', {
          restartPolicy: 'Never',
          ...mounting({ keys: optional('identity'), twin: optional(twin) }),
        }),
      );

      expect(await tenant.outputOf('curious')).toBe('keys\ntwin');
    });

    it("keeps its pods from the host's other pods, its own datastore and syncer, and the host's API", async () => {
      const hostAdmin = new Tenant(readFileSync(env.hosts.default, 'utf8'));
      await hostAdmin.addNamespaces(outside);
      await hostAdmin.apply(pod(`${outside}/stranger`, serve('stranger')));
      await hostAdmin.ready(`${outside}/stranger`);
      const [client, shop, other, server, datastore, syncer, api] =
        await Promise.all([
          host.twinOf('client'),
          host.twinOf('shop'),
          hostKubectl.json<V1Pod>(['get', 'pod/stranger', `-n=${outside}`]),
          host.json<V1Pod>('pod/server-0'),
          host.json<V1Pod>('pod/datastore-0'),
          host.json<V1Pod>('pod/syncer-0'),
          hostAdmin.get('endpointslice', 'kubernetes', '{..addresses[0]}'),
        ]);
      // Each target has a caller that may reach it, which shows that it listens.
      const paths = {
        shop: [shop, WEB_PORT, client, other],
        stranger: [other, WEB_PORT, other, client],
        datastore: [datastore, 2379, server, client],
        syncer: [syncer, SYNCER_PORT, server, client],
        hostApi: [api, 6443, other, client],
      } as const;

      const found = await Promise.all(
        Object.entries(paths).map(async ([to, [target, port, may, mayNot]]) => [
          to,
          await connects(may, target, port),
          await connects(mayNot, target, port),
        ]),
      );

      expect(found).toEqual(Object.keys(paths).map(to => [to, true, false]));
    });

    it("shows a full quota in a pod's status and Events, and starts the pod once there is room", async () => {
      // Two of these exceed the default quota of 64Gi.
      const resources = {
        requests: { memory: '16Mi' },
        limits: { memory: '40Gi' },
      };
      await tenant.apply(pod('large', IDLE, { main: { resources } }));
      await tenant.ready('large');

      await tenant.apply(pod('waiting', IDLE, { main: { resources } }));

      const cause = /exceeded quota.*limits\.memory/;
      const state = '{.status.phase} {.status.conditions[*].message}';
      const status = await settled(
        () => tenant.get('pod', 'waiting', state),
        cause,
      );
      expect(status).toMatch(/^Pending /);
      expect(status).toMatch(cause);
      expect(
        await settled(
          () => tenant.events('waiting', 'FailedScheduling'),
          cause,
        ),
      ).toMatch(cause);
      await tenant.delete('pod', 'large');
      await tenant.ready('waiting');
    });

    describe('while the backend is stopped', () => {
      beforeAll(stopBackend);
      afterAll(() => restartBackend());

      it('serves on without its syncer, whose return restarts no pod', async () => {
        const containers = await host.containerIds();
        const scale = (count: number) =>
          host.kubectl(['scale', 'statefulset/syncer', `--replicas=${count}`]);
        const syncer = await host.json<V1Pod>('pod/syncer-0');

        process.kill(processesOf(syncer)[0], 'SIGKILL');
        await scale(0);
        await host.kubectl(['wait', 'pod/syncer-0', '--for=delete']);

        expect(await pageAt(url)).toBe('start');
        // The cluster's own exec needs the syncer.
        const client = (await host.twinOf('client')).metadata?.name;
        expect(
          await host.inPodNamespace(
            ...['exec', `pod/${client}`, '--container=main', '--'],
            ...['timeout', '10', 'wget', '-qO-', 'http://shop'],
          ),
        ).toBe('start\n');

        await scale(1);
        await eventually(async () =>
          expect(await host.pods('syncer')).toMatchObject([{ isReady: true }]),
        );

        expect(await tenant.reach('client', 'shop')).toBe('start');
        expect(await host.containerIds()).toEqual(containers);
      });

      it('starts new pods', async () => {
        await tenant.apply(service('late'), pod('late', serve('late')));

        expect(await tenant.reach('client', 'late')).toBe('late');
      });

      it("replaces a Deployment's pod that the host evicts", async () => {
        const podNames = () =>
          tenant.kubectl(['get', 'pods', '-l=app=shop', '-o=name']);
        const before = await podNames();
        const { name: twin } = (await host.twinOf('shop')).metadata ?? {};
        const path = `/api/v1/namespaces/${host.podNamespace}/pods/${twin}/eviction`;

        await hostKubectl(['create', `--raw=${path}`, '--filename=-'], {
          input: manifest(
            'policy/v1',
            'Eviction',
            `${host.podNamespace}/${twin}`,
          ),
        });

        const page = 'start start';
        expect(await settled(() => pageAt(url), page)).toBe(page);
        await eventually(async () =>
          expect(await podNames()).not.toContain(before),
        );
      });

      it('starts a bare pod again that is deleted on the host', async () => {
        const uid = await tenant.get('pod', 'late', '{.metadata.uid}');
        const { metadata } = await host.twinOf('late');

        await host.inPodNamespace('delete', `pod/${metadata?.name}`);

        expect(await tenant.reach('client', 'late')).toBe('late');
        expect(await tenant.get('pod', 'late', '{.metadata.uid}')).toBe(uid);
      });
    });

    it('stops its pods while it sleeps, and keeps the claim', async () => {
      await retail.updateCluster(name, { sleeping: true });
      await waitForPhase(name, 'Sleeping');

      expect(await host.syncedPods()).toEqual([]);
      expect(await volumesOf(host.podNamespace)).toHaveLength(1);
      await expectNoPrivileges();
    });

    it('answers with its old data as soon as it is Ready again', async () => {
      await retail.updateCluster(name, { sleeping: false });
      await waitForPhase(name, 'Ready');

      expect(await pageAt(url)).toBe('start start start');
      await expectNoPrivileges();
    });

    it('leaves no namespace, volume or URL once it is deleted', async () => {
      const namespaces = [host.namespace, host.podNamespace];
      const path = `/clusters/${name}?acceptLoss=true&skipBackup=true`;

      bodyOf(await request(OWNER, 'DELETE', path));
      await waitUntilGone(name);

      expect(
        await hostKubectl(['get', 'ns', ...namespaces, '--ignore-not-found']),
      ).toBe('');
      await eventually(async () =>
        expect(await Promise.all(namespaces.map(n => volumesOf(n)))).toEqual([
          [],
          [],
        ]),
      );
      expect(await settled(() => pageAt(url), 'status 404')).toBe('status 404');
    });
  },
);
