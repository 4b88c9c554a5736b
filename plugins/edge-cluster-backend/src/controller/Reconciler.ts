import type { UrlReaderService } from '@backstage/backend-plugin-api';
import {
  ClusterSpec,
  clusterSpecInputSchema,
  normalizeOwner,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Secret, V1StatefulSet } from '@kubernetes/client-node';
import { distributionOf } from '../distributions';
import { assertServersReachable } from '../distributions/common/serverAddresses';
import { planOf } from '../distributions/planOf';
import { assertClearOfHost } from '../hosts/knownRanges';
import type { NameClaims } from '../hosts/NameClaims';
import { Kinds } from '../kube/objects';
import { secretFiles } from '../kube/secrets';
import { wantedAddons } from '../model/addonCatalog';
import { clusterNamespace, EdgeCluster, FINALIZER } from '../model/EdgeCluster';
import { APPLIED_CONFIG_SECRET } from '../model/names';
import { assertMayBecome } from '../model/specChanges';
import { assertOffered, withDefaults } from '../model/specRules';
import type { TenantConnections } from '../tenant/TenantConnections';
import { errorMessage } from '../util/errorMessage';
import { deadline } from '../util/timing';
import { AddonSources } from './addons/AddonSources';
import { Rollouts } from './addons/Rollouts';
import type { ClusterMemory } from './ClusterMemory';
import { ClusterWriter } from './ClusterWriter';
import {
  currentConfig,
  readConfigFiles,
  seenThrough,
} from './config/AppliedConfig';
import { chooseConfig, settled } from './config/chooseConfig';
import type { ConfigRollouts } from './config/ConfigRollouts';
import { Expiry, ExpiryParts, hasExpired, keptMessage } from './Expiry';
import type { HostObjects } from './HostObjects';
import { resultOfError, runSteps } from './runSteps';
import { statusAfterSteps } from './status';
import { Details, RECORDED, stalled, StepContext, Waiting } from './Step';
import { sweepAccess } from './sweepAccess';
import { revokeOidcBindings } from './syncOidcBindings';
import { tearDown } from './tearDown';
import type { WorkResult } from './WorkQueue';

export interface ControllerParts extends ExpiryParts {
  claims: NameClaims;
  tenants: TenantConnections;
  reader: UrlReaderService;
}

const NAME_RECHECK_MS = 10_000;
const LONGEST_SWEEP_MS = 60_000;

/** Brings one cluster to what its object says, from whatever state it is in. */
export class Reconciler {
  private readonly sources: AddonSources;
  private readonly rollouts: Rollouts;
  private readonly writer: ClusterWriter;
  private readonly expiry: Expiry;

  constructor(
    private readonly parts: ControllerParts,
    private readonly objects: HostObjects,
    private readonly configRollouts: ConfigRollouts,
    private readonly signal: AbortSignal,
  ) {
    const { host, reader, settings } = parts;
    this.sources = new AddonSources(host, reader, settings.addonCheckMs);
    this.rollouts = new Rollouts(host, settings.addonBatchSize);
    this.writer = new ClusterWriter(host, objects.client);
    this.expiry = new Expiry(parts);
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
      await this.writer.report(
        cluster,
        stalled(
          'NameTaken',
          `A cluster on the host "${holder}" already has this name.`,
        ),
      );
      return { againInMs: NAME_RECHECK_MS };
    }
    // First, since a cluster that is broken expires too.
    const { isDeleted, notice, againInMs } = await this.expiry.enforce(
      cluster,
      memory,
    );
    if (isDeleted) {
      return {};
    }
    const dueAt = Date.now() + againInMs;
    const result = await this.converge(
      notice || cluster.status
        ? await this.writer.remember(cluster, { expiryNotice: notice })
        : cluster,
      memory,
    );
    return {
      ...result,
      againInMs: Math.min(result.againInMs ?? Infinity, dueAt - Date.now()),
    };
  }

  private async converge(
    cluster: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { host, settings } = this.parts;
    // A running cluster is not stalled for a range that its host has come to use since.
    const hostRanges = cluster.status?.acceptedSpec
      ? []
      : await host.addressRanges();
    let spec: ClusterSpec;
    try {
      spec = this.checkedSpec(cluster);
      assertClearOfHost(spec, hostRanges);
    } catch (error) {
      return this.stall(cluster, stalled('InvalidSpec', errorMessage(error)));
    }
    const profile = settings.profiles.get(spec.profile);
    const adopted = await this.writer.adopt(cluster, spec, profile);
    return this.build(adopted, spec, memory);
  }

  private checkedSpec({
    metadata,
    spec: input,
    status,
  }: EdgeCluster): ClusterSpec {
    const { settings, host } = this.parts;
    const spec = withDefaults(
      parseInput(clusterSpecInputSchema, input, 'cluster'),
      settings,
      host.config,
      status?.acceptedSpec,
    );
    assertMayBecome(spec, status?.acceptedSpec ?? spec, status);
    assertOffered(spec, settings, host.config);
    assertServersReachable(distributionOf(spec, settings.distributions), spec);
    wantedAddons(metadata.name, spec, settings);
    return spec;
  }

  private async build(
    adopted: EdgeCluster,
    spec: ClusterSpec,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { settings, host, tenants, auditor } = this.parts;
    let cluster = adopted;
    const current = currentConfig(spec, settings, host.config);
    const { config, record, refusal } = await chooseConfig({
      cluster,
      current,
      applied: readConfigFiles(
        secretFiles(
          await this.objects.get<V1Secret>(Kinds.Secret, {
            name: APPLIED_CONFIG_SECRET,
            namespace: clusterNamespace(cluster),
          }),
        ),
      ),
      rollouts: this.configRollouts,
      remember: async admitted => {
        cluster = await this.writer.remember(cluster, { config: admitted });
      },
    });
    const details: Details = new Map([['ConfigCurrent', refusal]]);
    if (hasExpired(cluster) && spec.deletionProtection) {
      details.set('NotExpired', {
        reason: 'DeletionProtected',
        message: keptMessage(String(spec.expiresAt)),
      });
    }
    const context: StepContext = {
      auditor,
      cluster,
      config,
      holdsRestarts:
        config.release !== current.release &&
        cluster.status?.readyGeneration === cluster.metadata.generation,
      plan: planOf(
        cluster,
        spec,
        ...seenThrough(config, settings, host.config),
      ),
      settings,
      sources: this.sources,
      rollouts: this.rollouts,
      details,
      distribution: distributionOf(spec, config.distributions),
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
      details,
    );
    await this.writer.writeStatus(cluster, {
      ...status,
      ...context.record,
      config: settled(record, status),
    });
    // Its servers go on serving while it waits for a new address.
    const isSwept =
      results.get('EndpointReady')?.outcome !== 'waiting' ||
      (await this.sweep(cluster));
    return { failed: failed || !isSwept, againInMs: recheckInMs };
  }

  private async finalize(cluster: EdgeCluster): Promise<WorkResult> {
    if (!cluster.metadata.finalizers?.includes(FINALIZER)) {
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
      await this.writer.report(cluster, resultOfError(error));
      throw error;
    });
    if (result.outcome === 'waiting') {
      await this.writer.report(cluster, result);
      return { againInMs: result.recheckInMs };
    }
    await this.writer.release(cluster);
    return {};
  }

  private async stall(
    cluster: EdgeCluster,
    cause: Waiting,
  ): Promise<WorkResult> {
    await this.writer.report(cluster, cause);
    return { failed: !(await this.sweep(cluster)) };
  }

  /** A cluster whose steps cannot run may still be serving, so those who lose access must still lose their credentials. */
  private async sweep(cluster: EdgeCluster): Promise<boolean> {
    const { host, settings, tenants } = this.parts;
    const { apiFirstUpAt, address, acceptedSpec } = cluster.status ?? {};
    const namespace = clusterNamespace(cluster);
    const server = await this.objects.get<V1StatefulSet>(Kinds.StatefulSet, {
      name: 'server',
      namespace,
    });
    if (!apiFirstUpAt || !address || server?.spec?.replicas === 0) {
      return true;
    }
    const { client } = await tenants.get({
      host,
      namespace,
      ownerUid: cluster.metadata.uid,
      address,
    });
    const spec = withDefaults(
      cluster.spec,
      settings,
      host.config,
      acceptedSpec,
    );
    const tenant = client
      .withSignal(this.signal)
      .withSignal(
        deadline(LONGEST_SWEEP_MS, "the cluster's API has taken too long"),
      );
    const [isClean] = await Promise.all([
      sweepAccess({ ...this.parts, cluster, spec, tenant }),
      revokeOidcBindings(tenant, spec),
    ]);
    return isClean;
  }
}
