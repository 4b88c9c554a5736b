import { randomBytes } from 'node:crypto';
import { Agent, request } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { admin, eventually, kubectlWith, type Kubectl } from '../harness';

const PAUSE_MS = 100;
const TIMEOUT_MS = 10_000;

/** Nearly 1 MiB, the most that a ConfigMap holds. */
export const BULK: string = randomBytes(511 * 1024).toString('hex');

/** A client that keeps writing ConfigMaps to a cluster, and retries each until it is acknowledged. */
export class Writer {
  readonly acknowledged: string[] = [];
  /** The most failures that one write has met, since the last reset. */
  mostFailures = 0;
  /** When each acknowledged write was answered. */
  readonly answeredAt: number[] = [];
  private running?: Promise<void>;
  private isStopped = false;

  private constructor(
    readonly kubectl: Kubectl,
    private readonly server: string,
    private readonly token: string,
    private readonly agent: Agent,
    private readonly prefix: string,
  ) {}

  /** With a kubeconfig that is issued now, and never again. */
  static async for(cluster: string): Promise<Writer> {
    return Writer.with((await admin.createKubeconfig(cluster, {})).kubeconfig);
  }

  /** Writers that share a cluster each need a `prefix` of their own. */
  static with(kubeconfig: string, prefix: string = 'write'): Writer {
    const { clusters, users } = parse(kubeconfig);
    const { cluster } = clusters[0];
    const agent = new Agent({
      ca: Buffer.from(cluster['certificate-authority-data'], 'base64'),
      servername: cluster['tls-server-name'],
      keepAlive: true,
    });
    return new Writer(
      kubectlWith(kubeconfig),
      cluster.server,
      users[0].user.token,
      agent,
      prefix,
    );
  }

  start(pauseMs: number = PAUSE_MS): void {
    this.isStopped = false;
    this.running = this.writeOn(pauseMs);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.running;
    this.agent.destroy();
  }

  /** Waits for new writes to succeed, and then gives the acknowledged ones that the cluster lacks. */
  async lost(): Promise<string[]> {
    const wanted = this.acknowledged.length + 3;
    await eventually(
      () => {
        if (this.acknowledged.length < wanted) {
          throw new Error('The cluster takes no writes');
        }
      },
      { timeoutMs: 180_000 },
    );
    const acknowledged = [...this.acknowledged];
    const stored = await eventually(() =>
      this.kubectl(['get', 'configmaps', '--output=name']),
    );
    const names = new Set(stored.split('\n'));
    return acknowledged.filter(name => !names.has(`configmap/${name}`));
  }

  /** Gives the HTTP status, or 0 if there was no answer. */
  write(name: string, text: string = name): Promise<number> {
    return this.create('configmaps', { metadata: { name }, data: { text } });
  }

  /** The same for any object of the core group, in the namespace `default`. */
  create(plural: string, object: object): Promise<number> {
    return new Promise(resolve => {
      request(`${this.server}/api/v1/namespaces/default/${plural}`, {
        method: 'POST',
        agent: this.agent,
        headers: {
          Authorization: `Bearer ${this.token}`,
          'Content-Type': 'application/json',
        },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
        .on('response', response => resolve(response.resume().statusCode ?? 0))
        .on('error', () => resolve(0))
        .end(JSON.stringify(object));
    });
  }

  private async writeOn(pauseMs: number): Promise<void> {
    for (let failures = 0; !this.isStopped; ) {
      const name = `${this.prefix}-${this.acknowledged.length}`;
      // A conflict means that an earlier try was stored, and its answer lost.
      if ([201, 409].includes(await this.write(name))) {
        this.acknowledged.push(name);
        this.answeredAt.push(Date.now());
        failures = 0;
      } else {
        this.mostFailures = Math.max(this.mostFailures, ++failures);
      }
      await sleep(Math.max(pauseMs, PAUSE_MS * Math.min(failures + 1, 10)));
    }
  }
}
