import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  SOURCE_ANNOTATIONS,
  type SyncerConfig,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { inCache, repoRoot } from '@edge-cluster/dev';
import {
  BareHost,
  installGatewayApi,
  issue,
  readKubeconfig,
  readPair,
  reservePort,
  writePair,
} from '@edge-cluster/sandbox';
import {
  env,
  eventually,
  hostKubectl,
  hostKubectlOn,
  type Kubectl,
} from '../../harness';
import { runPath } from '../../harness/tempFiles';
import { applyToHost, putNode } from './host';

export const CLUSTER_ID = '0123456789ab';
export const POD_NAMESPACE = `ec-${CLUSTER_ID}-pods`;
const OWN_NAMESPACE = `ec-${CLUSTER_ID}`;

export interface Twin {
  metadata: {
    name: string;
    uid: string;
    annotations: Record<string, string>;
    deletionTimestamp?: string;
  };
}

/** Gives the syncer's account its real role and admission policies, in a namespace with the real Pod Security level. */
async function prepareNamespaces(): Promise<void> {
  const account = { name: 'syncer', namespace: OWN_NAMESPACE };
  const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
  await applyToHost(
    ...[OWN_NAMESPACE, POD_NAMESPACE].map(name => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name, labels },
    })),
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: account },
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'RoleBinding',
      metadata: { name: 'syncer', namespace: POD_NAMESPACE },
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'ClusterRole',
        name: 'edge-cluster-syncer',
      },
      subjects: [{ kind: 'ServiceAccount', ...account }],
    },
  );
}

/** The bundled syncer, between a real API server as its cluster and the test's host. No kubelet runs, so tests report for it. */
export class SyncerRig {
  /** Holds the cluster's data, and the syncer's files. */
  readonly dir = mkdtempSync(runPath('syncer-'));
  readonly tenant = new BareHost(inCache(), this.dir);
  /** An admin of the cluster. */
  readonly kubectl: Kubectl = hostKubectlOn(this.tenant.kubeconfig);
  port = 0;
  private process?: ChildProcess;

  async start(): Promise<void> {
    await Promise.all([
      this.tenant.start({ isTenant: true }),
      installGatewayApi(env.hosts.default),
      putNode('host-node'),
      prepareNamespaces(),
    ]);
    await this.writeFiles();
    this.startSyncer();
    await this.answers();
  }

  async stop(): Promise<void> {
    await Promise.all([this.killSyncer(), this.tenant.stop()]);
  }

  startSyncer(): void {
    const { hostname, port } = new URL(
      readKubeconfig(env.hosts.default).server,
    );
    const log = openSync(join(this.dir, 'syncer.log'), 'a');
    this.process = spawn(process.execPath, [join(this.dir, 'syncer.js')], {
      stdio: ['ignore', log, log],
      env: { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port },
    });
  }

  async killSyncer(): Promise<void> {
    const { process: child } = this;
    await (child?.kill('SIGKILL') && once(child, 'exit'));
  }

  /** Resolves once the cluster's API server asks the syncer's webhooks. */
  async answers(): Promise<void> {
    await eventually(
      async () => {
        const refusal = await this.kubectl([
          ...['create', 'service', 'clusterip', 'probe', '--tcp=80'],
          ...['--clusterip=10.53.0.99', '--dry-run=server'],
        ]).catch(String);
        if (!refusal.includes('the host chooses the address')) {
          throw new Error(`${refusal}\n${this.log()}`);
        }
      },
      { timeoutMs: 60_000 },
    );
  }

  log(): string {
    return readFileSync(join(this.dir, 'syncer.log'), 'utf8');
  }

  /** Starts the stopped cluster again without its data, as ephemeral storage does. */
  async startEmptyTenant(): Promise<void> {
    rmSync(join(this.dir, 'etcd'), { recursive: true });
    await this.tenant.start({ isTenant: true });
  }

  apply(...items: object[]): Promise<string> {
    return this.kubectl(['apply', '--filename=-'], {
      input: { apiVersion: 'v1', kind: 'List', items },
    });
  }

  /** Runs kubectl as the host's admin, in the namespace of the cluster's pods. */
  onHost(...args: string[]): Promise<string> {
    return hostKubectl([`--namespace=${POD_NAMESPACE}`, ...args]);
  }

  /** What the host has for the cluster's object `namespace/name`, where the namespace may be left out. */
  async twins(kind: string, source: string): Promise<Twin[]> {
    const [name, namespace = 'default'] = source.split('/').reverse();
    const { items } = JSON.parse(await this.onHost('get', kind, '-o=json'));
    return (items as Twin[]).filter(
      ({ metadata: { annotations } }) =>
        annotations?.[SOURCE_ANNOTATIONS.name] === name &&
        annotations[SOURCE_ANNOTATIONS.namespace] === namespace,
    );
  }

  /** Waits for the one twin. */
  twin(kind: string, source: string): Promise<Twin> {
    return eventually(
      async () => {
        const twins = await this.twins(kind, source);
        if (twins.length !== 1) {
          throw new Error(`${source} has ${twins.length} twins\n${this.log()}`);
        }
        return twins[0];
      },
      { timeoutMs: 30_000 },
    );
  }

  /** Writes a twin's status, as a kubelet or a gateway would. */
  async report(kind: string, twin: Twin, status: object): Promise<void> {
    await this.onHost(
      ...['patch', kind, twin.metadata.name, '--subresource=status'],
      ...['--type=merge', `--patch=${JSON.stringify({ status })}`],
    );
  }

  private async writeFiles(): Promise<void> {
    const file = (name: string): string => join(this.dir, name);
    const authority = readPair(file('ca'));
    const accountDir = mkdtempSync(file('account-'));
    const host = '127.0.0.1';
    this.port = await reservePort();
    const config: SyncerConfig = {
      clusterId: CLUSTER_ID,
      namespace: POD_NAMESPACE,
      accountDir,
      api: {
        host,
        port: Number(
          new URL(readKubeconfig(this.tenant.kubeconfig).server).port,
        ),
      },
      address: { host, port: this.port },
      kubeletClient: 'kubelet-client',
      version: 'v1.34.3',
      capacity: { cpu: '4', memory: '8Gi', pods: '100' },
      defaultLimits: { memory: '512Mi' },
      placement: {
        nodeSelector: {},
        tolerations: [{ key: 'previews', operator: 'Exists' }],
      },
      storageClasses: ['local'],
      isIsolated: true,
      gateway: { name: 'apps', namespace: 'gateway', domain: 'apps.test' },
      busyboxImage: 'busybox.invalid/busybox',
    };
    writeFileSync(file('config.json'), JSON.stringify(config));
    writeFileSync(file('server-ca.crt'), authority.cert);
    writeFileSync(file('client-ca.crt'), authority.cert);
    // The API server's own serving certificate, which is beside these, also fits the syncer.
    const client = { commonName: 'syncer', groups: ['system:masters'] };
    writePair(file('client'), await issue(authority, client));
    writeFileSync(
      join(accountDir, 'ca.crt'),
      String(readKubeconfig(env.hosts.default).ca),
    );
    writeFileSync(
      join(accountDir, 'token'),
      await hostKubectl(['create', 'token', 'syncer', '-n', OWN_NAMESPACE]),
    );
    copyFileSync(
      join(repoRoot(), 'plugins/edge-cluster-backend/bundles/syncer.js'),
      file('syncer.js'),
    );
  }
}
