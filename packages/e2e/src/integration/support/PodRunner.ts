import { spawn, type ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  kubernetesVersions,
  lessGarbageCollection,
} from '@edge-cluster/sandbox';
// eslint-disable-next-line @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin.
import { hostTransport } from '../../../../../plugins/edge-cluster-backend/src/kube/hostTransport';
import { Kinds, KubeClient, type Stored } from '../../support/backendInternals';
import { bareHost, stackDir } from './describeStack';
import { startPortForwarder, type PortForwarder } from './portForwarder';

interface Container {
  name: string;
  command: string[];
}

export type Pod = Stored<{
  spec: {
    nodeName?: string;
    initContainers?: Container[];
    containers: Container[];
  };
  status: { phase: string };
}>;

type Node = Stored<{
  status?: { daemonEndpoints?: { kubeletEndpoint?: { Port: number } } };
}>;

type Service = Stored<{
  spec: { type: string; ports: Array<{ port: number }> };
  status: { loadBalancer?: { ingress?: Array<{ ip: string }> } };
}>;

const FILES_DIR = '/etc/edge-cluster';

const TUNNEL_DIR = '/run/tunnel';

const UNDIALLED_ADDRESS = '192.0.2.10';

function loopbackAddress(): string {
  return `127.${randomInt(1, 255)}.${randomInt(255)}.${randomInt(1, 255)}`;
}

export const VERSIONS = kubernetesVersions.map(version => `v${version}`);

/**
 * Does the part of the kubelet and the load balancer, which the bare host lacks. It reports each scheduled pod as running.
 * For a `kubernetes` server it starts the pod's real API server and controller manager, on loopback and the host's etcd.
 */
export class PodRunner {
  /** A pod for which this holds does not start. */
  holds: (pod: Pod) => boolean = () => false;
  /** While true, a controller manager is reported as running, but is not started. */
  withoutControllers = false;
  /**
   * Devices are refused a loopback address. While this is true, load balancers get one for documentation, and the one
   * cluster listens on `hostname`. Give it that as its hostname, and set the host's `tenantRoute` to `portForward`.
   */
  takesDevices = false;
  readonly hostname = loopbackAddress();
  /** Where the API server of each namespace looks for its tunnel. Nothing listens there until a test does. */
  readonly tunnelSockets = new Map<string, string>();
  private readonly running = new Map<string, ChildProcess[]>();
  private readonly stopping = new AbortController();
  private loop?: Promise<void>;
  private readonly transport = hostTransport({
    kubeconfig: bareHost.kubeconfig,
  });
  private forwarder?: PortForwarder;
  /** Where the API server of each namespace listens. */
  private readonly addresses = new Map<
    string,
    { host: string; port: number }
  >();

  async start(): Promise<void> {
    this.forwarder = await startPortForwarder((namespace, pod) =>
      pod.startsWith('server-') ? this.addresses.get(namespace) : undefined,
    );
    const client = new KubeClient(this.transport);
    this.loop = (async () => {
      while (!this.stopping.signal.aborted) {
        // An object may change or go between a read and a write. The next round sees it.
        await this.sync(client).catch(() => {});
        await sleep(200);
      }
    })();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.loop;
    await Promise.all([...this.running.keys()].map(uid => this.kill(uid)));
    this.transport.close();
    this.forwarder?.close();
  }

  private async sync(client: KubeClient): Promise<void> {
    const Port = this.forwarder?.port;
    for (const { metadata, status } of await client.list<Node>(Kinds.Node)) {
      if (status?.daemonEndpoints?.kubeletEndpoint?.Port !== Port) {
        await client.patch(`/api/v1/nodes/${metadata.name}/status`, {
          status: { daemonEndpoints: { kubeletEndpoint: { Port } } },
        });
      }
    }
    const services = await client.list<Service>(Kinds.Service);
    for (const { metadata, spec, status } of services) {
      if (spec.type === 'LoadBalancer' && !status.loadBalancer?.ingress) {
        const ip = this.takesDevices ? UNDIALLED_ADDRESS : loopbackAddress();
        await client.patch(
          `/api/v1/namespaces/${metadata.namespace}/services/${metadata.name}/status`,
          {
            status: { loadBalancer: { ingress: [{ ip }] } },
          },
        );
      }
    }
    for (const pod of await client.list<Pod>(Kinds.Pod, {
      fieldSelector: 'spec.nodeName!=',
    })) {
      const { uid, namespace, name, deletionTimestamp } = pod.metadata;
      const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
      if (deletionTimestamp) {
        await this.kill(uid);
        await client.text({
          method: 'DELETE',
          path,
          body: { gracePeriodSeconds: 0, preconditions: { uid } },
        });
      } else if (pod.status.phase === 'Pending' && !this.holds(pod)) {
        if (
          pod.spec.initContainers?.[0].name === 'kube-apiserver' &&
          !this.running.has(uid)
        ) {
          await this.runServer(client, pod);
        }
        await client.patch(`${path}/status`, { status: runningStatus(pod) });
      }
    }
  }

  private async runServer(
    client: KubeClient,
    { metadata, spec }: Pod,
  ): Promise<void> {
    const { namespace, uid, annotations } = metadata;
    const service = await client.get<Service>(Kinds.Service, {
      name: 'api',
      namespace,
    });
    const secret = await client.get<Stored<{ data: Record<string, string> }>>(
      Kinds.Secret,
      { name: 'server', namespace },
    );
    const address = this.takesDevices
      ? this.hostname
      : service?.status.loadBalancer?.ingress?.[0].ip;
    const port = service?.spec.ports[0].port;
    this.addresses.set(String(namespace), {
      host: String(address),
      port: Number(port),
    });
    const dir = mkdtempSync(join(stackDir, 'server-'));
    this.tunnelSockets.set(String(namespace), join(dir, 'socket'));
    const relocated = (text: string): string =>
      text
        .replaceAll(FILES_DIR, dir)
        .replaceAll(TUNNEL_DIR, dir)
        .replace('127.0.0.1:6443', `${address}:${port}`);
    for (const [file, content] of Object.entries(secret?.data ?? {})) {
      writeFileSync(join(dir, file), relocated(atob(content)));
    }
    const version = annotations?.['edgecluster.dev/version'].slice(1);
    const run = (
      { name, command }: Container,
      ...overrides: string[]
    ): ChildProcess => {
      const flags = command
        .slice(1)
        .filter(flag => !flag.startsWith('--etcd-'));
      const log = openSync(join(dir, `${name}.log`), 'w');
      return spawn(
        bareHost.programs.kubernetes(name, version),
        [...flags.map(relocated), ...overrides],
        {
          stdio: ['ignore', log, log],
          env: lessGarbageCollection,
        },
      );
    };
    const apiServer = run(
      spec.initContainers?.[0] as Container,
      ...[
        `--bind-address=${address}`,
        `--secure-port=${port}`,
        '--advertise-address=127.0.0.1',
      ],
      ...[`--etcd-servers=${bareHost.etcdUrl}`, `--etcd-prefix=/${namespace}`],
    );
    const children = [apiServer];
    this.running.set(uid, children);
    // On a busy machine it gives up on an API that is still starting, and a kubelet would start it again.
    const runControllers = (): void => {
      const child = run(
        spec.containers[0],
        '--secure-port=0',
        `--flex-volume-plugin-dir=${dir}/plugins`,
      );
      children.push(
        child.once('exit', () => this.running.has(uid) && runControllers()),
      );
    };
    if (!this.withoutControllers) {
      runControllers();
    }
  }

  private async kill(uid: string): Promise<void> {
    const children = this.running.get(uid) ?? [];
    this.running.delete(uid);
    await Promise.all(
      children.map(child => child.kill('SIGKILL') && once(child, 'exit')),
    );
  }
}

function runningStatus({ spec }: Pod): object {
  const state = { running: { startedAt: new Date().toISOString() } };
  const statuses = (containers?: Container[]): object[] | undefined =>
    containers?.map(({ name }) => ({
      name,
      state,
      ready: true,
      restartCount: 0,
      image: '',
      imageID: '',
    }));
  return {
    phase: 'Running',
    conditions: [{ type: 'Ready', status: 'True' }],
    initContainerStatuses: statuses(spec.initContainers),
    containerStatuses: statuses(spec.containers),
  };
}

/** Runs pods for the length of a test file. */
export function usePodRunner(): PodRunner {
  const runner = new PodRunner();
  beforeAll(() => runner.start());
  afterAll(() => runner.stop());
  return runner;
}

/** Config that offers these versions of `kubernetes` alone. Each image names its version. */
export function offering(versions: string[] = VERSIONS): object {
  const entries = versions.map(version => ({
    version,
    images: { apiServer: `mirror.example/api:${version}` },
  }));
  return { k3s: { versions: [] }, kubernetes: { versions: entries } };
}
