import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateDir } from '@edge-cluster/dev';
import { killApiServer } from '@edge-cluster/sandbox';
import { parse, stringify } from 'yaml';
import { backUp } from '../backups/operations';
import { StoreRelay } from '../backups/StoreRelay';
import {
  admin,
  createCluster,
  createReadyCluster,
  eventually,
  GUESTS,
  hostKubectl,
  isFullRun,
  request,
  restartBackend,
  startDeleting,
  SYSTEM_NAMESPACE,
  waitForDeletions,
  waitForPhase,
  writeTempFile,
} from '../harness';
import { ControlPlane } from '../lifecycle/ControlPlane';
import { type Fault, HostProxy } from '../support/HostProxy';
import { expectNoOrphans, expectNoStraySnapshots } from './orphans';
import { SEED, shuffled } from './seed';
import { Witness } from './Witness';

// Past the Lease's 15 seconds and a request's timeout, in a full run.
const OUTAGE_MS = isFullRun ? 35_000 : 5_000;

let proxy: HostProxy;
let relay: StoreRelay;
let config: object;
let witness: Witness;
let plane: ControlPlane;

/** The backend's own account, by way of the proxy. */
function kubeconfigThroughProxy(): string {
  const path = join(stateDir(), 'run', 'backend-default.kubeconfig');
  const kubeconfig = parse(readFileSync(path, 'utf8'));
  kubeconfig.clusters[0].cluster = {
    server: proxy.url,
    'certificate-authority-data': btoa(proxy.ca),
  };
  return writeTempFile('kubeconfig', stringify(kubeconfig));
}

beforeAll(async () => {
  [proxy, relay] = await Promise.all([HostProxy.start(), StoreRelay.start()]);
  config = {
    edgeCluster: {
      hosts: { default: { kubeconfig: kubeconfigThroughProxy() } },
      backups: { s3: { endpoint: relay.endpoint } },
    },
  };
  await restartBackend({ config });
  await waitForDeletions();
  witness = await Witness.of(
    await createReadyCluster({
      distribution: 'kubernetes',
      backup: { schedule: 'never' },
    }),
  );
  plane = new ControlPlane(witness.cluster);
});
afterEach(expectNoOrphans);
afterAll(async () => {
  await witness.close();
  proxy.close();
  relay.close();
});

describe(`the host's API (seed ${SEED})`, () => {
  const statusOf = (code: number) => ({ kind: 'Status', code, message: 'no' });

  /** Starts a fault, and gives what ends it. */
  function answering(fault: Fault): () => void {
    let hits = 0;
    proxy.fault = (...args) => fault(...args) && ++hits > 0;
    proxy.resetConnections();
    return () => {
      proxy.fault = undefined;
      expect(hits).toBeGreaterThan(0);
    };
  }

  const FAULTS: Record<string, () => (() => void) | void> = {
    'answers 429': () =>
      answering((_url, response) => {
        response.writeHead(429, { 'Retry-After': 1 });
        return Boolean(response.end(JSON.stringify(statusOf(429))));
      }),
    'answers 500': () =>
      answering((_url, response) =>
        Boolean(response.writeHead(500).end(JSON.stringify(statusOf(500)))),
      ),
    'ends each watch with 410': () =>
      answering((url, response) => {
        const event = JSON.stringify({ type: 'ERROR', object: statusOf(410) });
        return (
          url.searchParams.has('watch') && Boolean(response.end(`${event}\n`))
        );
      }),
    ...(isFullRun && {
      hangs: () => answering(() => true),
      'goes silent on its open sockets': () => proxy.silenceConnections(),
      restarts: () => killApiServer({ stateDir: join(stateDir(), 'sandbox') }),
    }),
  };

  it.each(shuffled(Object.keys(FAULTS)).slice(0, isFullRun ? undefined : 1))(
    '%s, and all that was asked before or changed meanwhile is seen to',
    async fault => {
      const { name } = await createCluster({ distribution: 'kubernetes' });

      const end = FAULTS[fault]();
      await eventually(() => plane.kubectl(['delete', 'networkpolicy/helm']));
      await hostKubectl([
        ...['patch', `edgecluster/${plane.name}`, '--type=merge'],
        `--namespace=${SYSTEM_NAMESPACE}`,
        `--patch=${JSON.stringify({ spec: { description: fault } })}`,
      ]);
      for (const until = Date.now() + OUTAGE_MS; Date.now() < until; ) {
        const { items } = await admin.listClusters({ q: plane.name });
        expect(items).toHaveLength(1);
        await sleep(1_000);
      }
      end?.();

      await eventually(
        async () => {
          expect((await admin.getCluster(plane.name)).description).toBe(fault);
          expect(await plane.names('networkpolicies')).toContain('helm');
        },
        { timeoutMs: 180_000 },
      );
      await waitForPhase(name, 'Ready');
      await witness.expectWhole();
      await startDeleting(name);
    },
  );
});

describe('the backup store', () => {
  const lastRun = () =>
    hostKubectl([
      ...['get', `edgecluster/${plane.name}`],
      `--namespace=${SYSTEM_NAMESPACE}`,
      '--output=jsonpath={.status.backups.runs[0].phase}',
    ]);

  it.each([
    ['goes down', (url: string) => url.includes('upload'), true],
    [
      'breaks off an upload',
      (url: string) => url.includes('partNumber'),
      false,
    ],
  ])('%s, which fails that backup alone', async (_fault, begins, lasts) => {
    const earlier = await backUp(plane.name);
    let isDown = false;
    relay.fault = ({ url = '' }, response) => {
      const fails = isDown || begins(url);
      isDown = fails && lasts;
      return fails && Boolean(response.destroy());
    };

    const { id } = await admin.createBackup(plane.name);
    await eventually(async () =>
      expect(await lastRun()).toBe('Failed'),
    ).finally(() => {
      relay.fault = undefined;
    });

    await eventually(async () =>
      expect(await admin.getBackup(id)).toMatchObject({
        phase: 'Failed',
        message: expect.stringContaining('The backup store cannot be used'),
      }),
    );
    expect(await admin.getBackup(earlier.id)).toEqual(earlier);
    await backUp(plane.name);
    await expectNoStraySnapshots(witness.cluster.id);
    await witness.expectWhole();
  });
});

it("has every name, entity and backup again after Backstage's database is wiped", async () => {
  const backups = (await admin.listBackups({ cluster: plane.name })).items;
  const { name } = await createCluster({ distribution: 'kubernetes' });

  await restartBackend({ config, wipeDatabase: true });
  await witness.watchEntity();

  const twin = { name: plane.name, owner: GUESTS };
  expect((await request('admin', 'POST', '/clusters', twin)).status).toBe(409);
  expect((await admin.listBackups({ cluster: plane.name })).items).toEqual(
    backups,
  );
  await waitForPhase(name, 'Ready');
  await witness.expectWhole();
});
