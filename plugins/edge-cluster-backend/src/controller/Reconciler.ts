import type {
  AuditorService,
  UrlReaderService,
} from '@backstage/backend-plugin-api';
import {
  ClusterSpec,
  clusterSpecInputSchema,
  normalizeOwner,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import { distributionOf } from '../distributions';
import { planOf } from '../distributions/planOf';
import type { Host } from '../hosts/Host';
import { assertClearOfHost } from '../hosts/knownRanges';
import type { NameClaims } from '../hosts/NameClaims';
import { unless } from '../kube/KubeApiError';
import { wantedAddons } from '../model/addonCatalog';
import {
  clusterNamespace,
  EdgeCluster,
  FINALIZER,
  StoredStatus,
} from '../model/EdgeCluster';
import {
  assertOffered,
  assertUnchanged,
  fixedPart,
  withDefaults,
} from '../model/specRules';
import type { TenantConnections } from '../tenant/TenantConnections';
import { errorMessage } from '../util/errorMessage';
import { sameJson } from '../util/json';
import { deadline } from '../util/timing';
import { AddonSources } from './addons/AddonSources';
import { Rollouts } from './addons/Rollouts';
import type { ClusterMemory } from './ClusterMemory';
import type { HostObjects } from './HostObjects';
import { resultOfError, runSteps } from './runSteps';
import { statusAfterSteps, statusWithoutSteps } from './status';
import { RECORDED, stalled, StepContext, Waiting, waiting } from './Step';
import { sweepAccess } from './sweepAccess';
import { revokeOidcBindings } from './syncOidcBindings';
import { tearDown } from './tearDown';
import type { WorkResult } from './WorkQueue';

export interface ControllerParts {
  host: Host;
  settings: Settings;
  claims: NameClaims;
  tenants: TenantConnections;
  reader: UrlReaderService;
  auditor: AuditorService;
}

const NAME_RECHECK_MS = 10_000;
const LONGEST_SWEEP_MS = 60_000;

/** Brings one cluster to what its object says, from whatever state it is in. */
export class Reconciler {
  private readonly sources: AddonSources;
  private readonly rollouts: Rollouts;

  constructor(
    private readonly parts: ControllerParts,
    private readonly objects: HostObjects,
    private readonly signal: AbortSignal,
  ) {
    const { host, reader, settings } = parts;
    this.sources = new AddonSources(host, reader, settings.addonCheckMs);
    this.rollouts = new Rollouts(host, settings.addonBatchSize);
  }

  async reconcile(
    cluster: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { host, claims } = this.parts;
    const holder = await claims.claim(cluster.metadata.name, host, {
      uid: cluster.metadata.uid,
      owner: normalizeOwner(cluster.spec.owner) ?? '',
    });
    if (cluster.metadata.deletionTimestamp) {
      memory.stopWatching();
      return this.finalize(cluster);
    }
    if (holder !== host.name) {
      await this.report(
        cluster,
        stalled(
          'NameTaken',
          `A cluster on the host "${holder}" already has this name.`,
        ),
      );
      return { againInMs: NAME_RECHECK_MS };
    }
    // A running cluster is not stalled for a range that its host has come to use since.
    const hostRanges = cluster.status?.fixedSpec
      ? []
      : await host.addressRanges();
    let spec: ClusterSpec;
    try {
      spec = this.checkedSpec(cluster);
      assertClearOfHost(spec, hostRanges);
    } catch (error) {
      return this.stall(cluster, stalled('InvalidSpec', errorMessage(error)));
    }
    return this.build(await this.adopt(cluster, spec), spec, memory);
  }

  private checkedSpec(cluster: EdgeCluster): ClusterSpec {
    const { settings, host } = this.parts;
    const fixed = cluster.status?.fixedSpec;
    const spec = withDefaults(
      parseInput(clusterSpecInputSchema, cluster.spec, 'cluster'),
      settings,
      host.config,
      fixed,
    );
    assertUnchanged(spec, fixed ?? spec);
    assertOffered(spec, settings, host.config);
    wantedAddons(cluster.metadata.name, spec, settings);
    return spec;
  }

  /** Before anything is made, stores the defaults, the finalizer, the id and the parts that cannot change. */
  private async adopt(
    cluster: EdgeCluster,
    spec: ClusterSpec,
  ): Promise<EdgeCluster> {
    const { finalizers = [] } = cluster.metadata;
    let adopted = cluster;
    if (!finalizers.includes(FINALIZER) || !sameJson(cluster.spec, spec)) {
      adopted = await this.patch(cluster, [
        {
          op: 'test',
          path: '/metadata/resourceVersion',
          value: cluster.metadata.resourceVersion,
        },
        {
          op: 'add',
          path: '/metadata/finalizers',
          value: [...new Set([...finalizers, FINALIZER])],
        },
        { op: 'add', path: '/spec', value: spec },
      ]);
    }
    if (adopted.status?.fixedSpec) {
      return adopted;
    }
    const status = statusWithoutSteps(
      adopted,
      waiting('Accepted', 'The cluster has been accepted.'),
      new Date(),
    );
    return this.writeStatus(adopted, {
      ...status,
      fixedSpec: fixedPart(spec),
      podNetwork: this.parts.settings.profiles.get(spec.profile)?.podNetwork,
    });
  }

  private async build(
    cluster: EdgeCluster,
    spec: ClusterSpec,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { settings, host, tenants, auditor } = this.parts;
    const context: StepContext = {
      auditor,
      cluster,
      plan: planOf(cluster, spec, settings, host.config),
      settings,
      sources: this.sources,
      rollouts: this.rollouts,
      details: new Map(),
      distribution: distributionOf(spec, settings.distributions),
      host,
      objects: this.objects,
      tenants,
      memory,
      signal: this.signal,
      found: {},
      record: Object.fromEntries(
        RECORDED.map(field => [field, cluster.status?.[field]]),
      ),
    };
    const { results, failed } = await runSteps(context);
    const { status, recheckInMs } = statusAfterSteps(
      cluster,
      results,
      new Date(),
      context.details,
    );
    await this.writeStatus(cluster, { ...status, ...context.record });
    return { failed, againInMs: recheckInMs };
  }

  private async finalize(cluster: EdgeCluster): Promise<WorkResult> {
    const index = cluster.metadata.finalizers?.indexOf(FINALIZER) ?? -1;
    if (index < 0) {
      return {};
    }
    if (cluster.spec.deletionProtection) {
      return this.stall(
        cluster,
        stalled(
          'DeletionProtected',
          'The object has been deleted on the host, but the cluster is protected and keeps its data. Set deletionProtection to false to let it go.',
        ),
      );
    }
    const result = await tearDown(cluster, this.objects).catch(async error => {
      await this.report(cluster, resultOfError(error));
      throw error;
    });
    if (result.outcome === 'waiting') {
      await this.report(cluster, result);
      return { againInMs: result.recheckInMs };
    }
    const path = `/metadata/finalizers/${index}`;
    await unless(
      404,
      this.patch(cluster, [
        { op: 'test', path, value: FINALIZER },
        { op: 'remove', path },
      ]),
    );
    return {};
  }

  /** A stalled cluster may still be serving, so those who lose access must still lose their credentials. */
  private async stall(
    cluster: EdgeCluster,
    cause: Waiting,
  ): Promise<WorkResult> {
    await this.report(cluster, cause);
    const { host, settings, tenants } = this.parts;
    const { apiFirstUpAt, address, fixedSpec } = cluster.status ?? {};
    if (!apiFirstUpAt || !address) {
      return {};
    }
    const { client } = await tenants.get({
      host,
      namespace: clusterNamespace(cluster),
      ownerUid: cluster.metadata.uid,
      address,
      internal: fixedSpec?.exposure.type === 'ClusterIP',
    });
    const spec = withDefaults(cluster.spec, settings, host.config, fixedSpec);
    const tenant = client
      .withSignal(this.signal)
      .withSignal(
        deadline(LONGEST_SWEEP_MS, "the cluster's API has taken too long"),
      );
    const [isClean] = await Promise.all([
      sweepAccess({ ...this.parts, cluster, spec, tenant }),
      revokeOidcBindings(tenant, spec),
    ]);
    return { failed: !isClean };
  }

  private async report(cluster: EdgeCluster, cause: Waiting): Promise<void> {
    await this.writeStatus(
      cluster,
      statusWithoutSteps(cluster, cause, new Date()),
    );
  }

  private async writeStatus(
    cluster: EdgeCluster,
    status: StoredStatus,
  ): Promise<EdgeCluster> {
    if (sameJson(cluster.status, status)) {
      return cluster;
    }
    const written = await this.patch(
      cluster,
      [{ op: 'add', path: '/status', value: status }],
      '/status',
    );
    // The answer may show a spec that has changed meanwhile, which is the next run's to check.
    return { ...cluster, status: written.status };
  }

  /** Tests the UID, so that it cannot land on a new cluster of the same name. */
  private async patch(
    { metadata }: EdgeCluster,
    operations: object[],
    subresource: string = '',
  ): Promise<EdgeCluster> {
    const { host } = this.parts;
    const patched = await this.objects.client.patch<EdgeCluster>(
      host.clusterPath(metadata.name) + subresource,
      [
        { op: 'test', path: '/metadata/uid', value: metadata.uid },
        ...operations,
      ],
    );
    host.clusters.observe(patched);
    return patched;
  }
}
