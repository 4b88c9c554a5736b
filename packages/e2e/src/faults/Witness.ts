import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  admin,
  eventually,
  findEntity,
  hostKubectlOn,
  kubectlWith,
  requestEntity,
  waitForPhase,
} from '../harness';
import { Writer } from '../lifecycle/Writer';

const PAUSE_MS = 500;

/** A hash, so that a failure prints no key. */
async function keysOf({ host, status }: Cluster): Promise<string> {
  const data = await hostKubectlOn(host)([
    ...['get', 'secret/identity', `--namespace=${status.namespace}`],
    '--output=jsonpath={.data}',
  ]);
  return createHash('sha256').update(data).digest('hex');
}

/** Writes to a cluster and watches its entity through faults, and then checks what every fault must leave intact. */
export class Witness {
  private readonly acknowledged: string[] = [];
  private writer?: Writer;
  private kubeconfig = '';
  private writers = 0;
  private entityMisses = 0;
  private watching?: Promise<void>;
  private isWatching = false;

  private constructor(
    readonly cluster: Cluster,
    private readonly keys: string,
  ) {}

  static async of(cluster: Cluster): Promise<Witness> {
    const witness = new Witness(cluster, await keysOf(cluster));
    await witness.watchEntity();
    await witness.writeWithNewKubeconfig();
    return witness;
  }

  /** Before a backup that is to be restored, since later writes are lost by design. */
  async stopWriting(): Promise<void> {
    await this.writer?.stop();
    this.acknowledged.push(...(this.writer?.acknowledged ?? []));
    this.writer = undefined;
  }

  /** Starts afresh, from when the catalog has the entity. */
  async watchEntity(): Promise<void> {
    await this.stopWatching();
    const { name } = this.cluster;
    await eventually(async () => expect(await findEntity(name)).toBeDefined());
    this.entityMisses = 0;
    this.isWatching = true;
    this.watching = (async () => {
      for (; this.isWatching; await sleep(PAUSE_MS)) {
        // A backend that is down, or has no routes yet, has not dropped it.
        this.entityMisses += await requestEntity(name).then(
          ({ status, body }) => Number(status === 404 && body !== undefined),
          () => 0,
        );
      }
    })();
  }

  /** Gives the cluster once it is Ready. `revoked` says that earlier kubeconfigs are not meant to work. */
  async expectWhole({
    revoked = false,
  }: { revoked?: boolean } = {}): Promise<Cluster> {
    const now = await waitForPhase(this.cluster.name, 'Ready');
    const { id, createdAt } = this.cluster;
    expect(now).toMatchObject({ id, createdAt });
    expect(now.status.observedGeneration).toBe(now.generation);
    expect(await keysOf(now)).toBe(this.keys);
    expect(this.entityMisses).toBe(0);
    if (!revoked) {
      // Its address may have changed.
      await eventually(() =>
        kubectlWith(this.kubeconfig)([
          ...['get', 'configmaps', '--request-timeout=10s'],
          `--server=${now.status.endpoint}`,
        ]),
      );
    }
    const writer = await this.writeWithNewKubeconfig();
    const stored = await writer.kubectl(['get', 'configmaps', '--output=name']);
    const names = new Set(stored.split('\n'));
    expect(this.acknowledged.length).toBeGreaterThan(0);
    expect(
      this.acknowledged.filter(name => !names.has(`configmap/${name}`)),
    ).toEqual([]);
    return now;
  }

  async close(): Promise<void> {
    await Promise.all([this.stopWriting(), this.stopWatching()]);
  }

  private async stopWatching(): Promise<void> {
    this.isWatching = false;
    await this.watching;
  }

  private async writeWithNewKubeconfig(): Promise<Writer> {
    await this.stopWriting();
    ({ kubeconfig: this.kubeconfig } = await eventually(() =>
      admin.createKubeconfig(this.cluster.name, {}),
    ));
    const writer = Writer.with(this.kubeconfig, `witness-${++this.writers}`);
    this.writer = writer;
    writer.start(PAUSE_MS);
    expect(await writer.lost()).toEqual([]);
    return writer;
  }
}
