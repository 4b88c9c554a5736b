/* eslint-disable @backstage/no-relative-monorepo-imports -- A library may not depend on a plugin. */
import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { mockServices, TestDatabases } from '@backstage/backend-test-utils';
import { metricsServiceMock } from '@backstage/backend-test-utils/alpha';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import type { NotificationSendOptions } from '@backstage/plugin-notifications-node';
import type { BackstageServices } from '../../../../../plugins/edge-cluster-backend/src/app/backstageServices';
import type { ClusterContext } from '../../../../../plugins/edge-cluster-backend/src/app/ControllerParts';
import { createContext } from '../../../../../plugins/edge-cluster-backend/src/app/createContext';
import { createPipeline } from '../../../../../plugins/edge-cluster-backend/src/app/pipeline';
import { ControllerMetrics } from '../../../../../plugins/edge-cluster-backend/src/engine/ControllerMetrics';
import { HostObjects } from '../../../../../plugins/edge-cluster-backend/src/engine/HostObjects';
import { ConfigRollouts } from '../../../../../plugins/edge-cluster-backend/src/features/controlplane/config/ConfigRollouts';
import type { HostChecker } from '../../../../../plugins/edge-cluster-backend/src/features/hosts/checks/HostChecker';
import type { Host } from '../../../../../plugins/edge-cluster-backend/src/hosts/Host';
import type { EdgeCluster } from '../../../../../plugins/edge-cluster-backend/src/model/EdgeCluster';
import { eventually, GUESTS } from '../../harness';
import type { KubeClient } from '../../support/backendInternals';
import { bareHost } from './describeStack';
import { putNode } from './host';
import { offering, type PodRunner, usePodRunner } from './PodRunner';
import { RigCluster } from './RigCluster';
import { hostConnection } from './testBackend';

export {
  advanceRun,
  startRun,
} from '../../../../../plugins/edge-cluster-backend/src/features/backups/runs/backupRuns';
export type { OpenBackup } from '../../../../../plugins/edge-cluster-backend/src/features/backups/store/BackupStore';
export { removeHostObjects } from '../../../../../plugins/edge-cluster-backend/src/features/clusters/lifecycle/removeHostObjects';
export { manifest } from '../../../../../plugins/edge-cluster-backend/src/kube/objects';
export { secretFiles } from '../../../../../plugins/edge-cluster-backend/src/kube/secrets';
export { newBackupId } from '../../../../../plugins/edge-cluster-backend/src/model/backupIds';
export { WORKER_NODE_LABEL } from '../../../../../plugins/edge-cluster-backend/src/model/names';
export { createIdentityFiles } from '../../../../../plugins/edge-cluster-backend/src/pki/identity';
export {
  bootstrapTokenSecret,
  createJoinToken,
  listDeviceTokens,
} from '../../../../../plugins/edge-cluster-backend/src/tenant/joinTokens';

type Parts = Omit<ClusterContext, 'writer' | 'runtime'>;

/** A member of the group that owns every cluster here. */
export const MEMBER = 'user:default/guest';

const CATALOG = [
  {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'User',
    metadata: { name: 'guest', namespace: 'default' },
    relations: [{ type: 'memberOf', targetRef: GUESTS }],
  },
  {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'User',
    metadata: { name: 'leaver', namespace: 'default' },
    relations: [],
  },
  {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Group',
    metadata: { name: 'guests', namespace: 'default' },
    relations: [],
  },
];

/**
 * The real pipeline and all that it is given, with no controller and no REST API, so that a test decides when the steps run.
 * The host `second` is another system namespace of the same API server. No step runs there.
 */
export class StepRig {
  parts!: Parts;
  second!: Host;
  readonly notifications: NotificationSendOptions[] = [];
  /** The namespaces whose server pods may start. */
  readonly serving = new Set<string>();
  private readonly stopping = new AbortController();
  private readonly databases = TestDatabases.create({ ids: ['SQLITE_3'] });
  private readonly clusters: RigCluster[] = [];

  constructor(readonly runner: PodRunner) {
    runner.holds = ({ metadata: { name, namespace = '' } }) =>
      name === 'restore' ||
      (name.startsWith('server-') && !this.serving.has(namespace));
  }

  /** A client with every right on the host. The steps have only those of deploy/rbac.yaml. */
  get admin(): KubeClient {
    return this.second.client;
  }

  async start(config: object): Promise<void> {
    const { signal } = this.stopping;
    setMaxListeners(0, signal);
    await putNode('node');
    const edgeCluster = {
      distributions: offering(),
      hosts: {
        default: {
          ...(await hostConnection()),
          workerPods: { allowedOwners: [GUESTS] },
          sharedNodes: { allowedOwners: [GUESTS] },
        },
        second: { kubeconfig: bareHost.kubeconfig, namespace: 'second' },
      },
      ...config,
    };
    const deps: Partial<BackstageServices> = {
      auth: mockServices.auth(),
      catalog: catalogServiceMock({ entities: CATALOG }),
      config: mockServices.rootConfig({ data: { edgeCluster } as never }),
      database: mockServices.database({
        knex: await this.databases.init('SQLITE_3'),
      }),
      logger: mockServices.logger.mock({
        child: () => mockServices.logger.mock(),
      }),
    };
    const { hosts, settings, checkers, groups, store, claims, connections } =
      await createContext(deps as BackstageServices, signal);
    for (const { clusters } of hosts.values()) {
      void clusters.run(signal);
      await eventually(() => clusters.current());
    }
    const host = hosts.get('default') as Host;
    const controller = {
      host,
      hosts,
      settings,
      groups,
      store,
      checker: checkers.get('default') as HostChecker,
      nameClaims: claims,
      tenants: connections,
      pools: new Map(),
      reader: mockServices.urlReader.mock(),
      auditor: mockServices.auditor.mock({
        createEvent: async () => ({ success: jest.fn(), fail: jest.fn() }),
      }),
      notifications: {
        send: async (options: NotificationSendOptions) =>
          void this.notifications.push(options),
      },
      metrics: new ControllerMetrics(metricsServiceMock.mock(), host.name),
    };
    const unheard = { onClusterChange() {}, onHostChange() {} };
    this.second = hosts.get('second') as Host;
    this.parts = {
      ...controller,
      signal,
      pipeline: createPipeline(controller),
      objects: new HostObjects(
        host.client.withSignal(signal),
        host.config.namespace,
        unheard,
        signal,
      ),
      configRollouts: new ConfigRollouts(
        () => host.clusters.list(),
        settings.rolloutBatchSize,
        () => {},
      ),
    };
  }

  stop(): void {
    this.stopping.abort();
    this.clusters.forEach(({ runtime }) => runtime.close());
    this.parts.tenants.close();
  }

  async create(spec: Partial<EdgeCluster['spec']> = {}): Promise<RigCluster> {
    const name = `steps-${randomBytes(3).toString('hex')}`;
    const object = await this.admin.create<EdgeCluster>(
      this.parts.host.clusterManifest(
        { name },
        { owner: GUESTS, distribution: 'kubernetes', ...spec },
      ),
    );
    const cluster = new RigCluster(this, object);
    this.clusters.push(cluster);
    return cluster;
  }

  /** A cluster whose datastore's pod is ready, and whose server's pod has not started. */
  async createWithPods(
    spec?: Partial<EdgeCluster['spec']>,
  ): Promise<RigCluster> {
    const cluster = await this.create(spec);
    await cluster.until('DatastoreReady');
    await cluster.until('ServerReady', { reason: 'PodStarting' });
    return cluster;
  }
}

/** A rig for the length of a test file. `config` gives what goes under `edgeCluster`. */
export function useStepRig(config: () => object): StepRig {
  const rig = new StepRig(usePodRunner());
  beforeAll(() => rig.start(config()));
  afterAll(() => rig.stop());
  return rig;
}
