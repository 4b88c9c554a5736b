import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateDir } from '@edge-cluster/dev';
import { stringify } from 'yaml';
import { PARKED_PROFILE } from '../access/fixtures';
import {
  admin,
  eventually,
  guest,
  GUESTS,
  hostKubectlOn,
  restartBackend,
  writeTempFile,
} from '../harness';
import { HostProxy } from '../support/HostProxy';
import { InspectedBackend } from '../support/InspectedBackend';
import { SECOND_HOST, startSecondHost } from '../support/secondHost';

export const LONG = { timeoutMs: 30 * 60_000, intervalMs: 5_000 };

// The harness wipes that host when the file ends, which is far quicker than deleting each cluster.
export const ON_SECOND = {
  owner: GUESTS,
  host: SECOND_HOST,
  distribution: 'kubernetes',
} as const;

function kubeconfigOf({ url, ca }: HostProxy): string {
  const cluster = { server: url, 'certificate-authority-data': btoa(ca) };
  const context = { cluster: 'host', user: 'admin' };
  return writeTempFile(
    'kubeconfig',
    stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'host', cluster }],
      users: [{ name: 'admin', user: {} }],
      contexts: [{ name: 'host', context }],
      'current-context': 'host',
    }),
  );
}

/** Makes the two requests of the fleet page, which must find this many clusters. */
export async function expectFleetPage(size: number): Promise<void> {
  const [fleet, page] = await Promise.all([
    guest.getFleet(),
    guest.listClusters({ sort: 'name', limit: 25 }),
  ]);
  expect([fleet.totalClusters, page.totalItems]).toEqual([size, size]);
}

/** Clusters on the second host whose pods no node takes. The backend reaches that host through `proxy`. */
export class ParkedFleet {
  size = 0;

  private constructor(
    readonly proxy: HostProxy,
    readonly backend: InspectedBackend,
  ) {}

  static async start(): Promise<ParkedFleet> {
    if (existsSync(join(stateDir(), 'sandbox-second'))) {
      throw new Error(
        'This needs a second host that it may wipe. Run ./dev second-host remove --wipe first.',
      );
    }
    const proxy = await HostProxy.start(hostKubectlOn(await startSecondHost()));
    await restartBackend({
      config: {
        edgeCluster: {
          hosts: { [SECOND_HOST]: { kubeconfig: kubeconfigOf(proxy) } },
          profiles: { parked: PARKED_PROFILE },
        },
      },
    });
    return new ParkedFleet(proxy, await InspectedBackend.open());
  }

  /** Returns once every cluster waits for a pod that no node will take, and the backend is at rest. */
  async growTo(count: number): Promise<void> {
    await Promise.all(
      Array.from({ length: 4 }, async () => {
        while (this.size < count) {
          const name = `store-${this.size++}`;
          await admin.createCluster({
            ...ON_SECOND,
            name,
            profile: 'parked',
            exposure: { type: 'ClusterIP' },
          });
        }
      }),
    );
    await eventually(async () => {
      const { items } = await admin.listClusters({ limit: 1_000 });
      expect(
        items.filter(({ status }) => /cannot be scheduled/.test(status.message))
          .length,
      ).toBe(count);
    }, LONG);
    await eventually(async () => {
      const before = await this.backend.processorTime();
      await sleep(5_000);
      expect((await this.backend.processorTime()) - before).toBeLessThan(1);
    }, LONG);
  }
}
