import type { UrlReaderService } from '@backstage/backend-plugin-api';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostChecker } from '../features/hosts/checks/HostChecker';
import { distributionOf } from '../distributions';
import { planOf } from '../distributions/planOf';
import { hasCondition } from '../kube/objects';
import { heldVersion } from '../model/backupRules';
import { EdgeCluster } from '../model/EdgeCluster';
import { runningBackup } from '../model/operations';
import type { GroupTree } from '../model/GroupTree';
import type { TenantConnections } from '../tenant/TenantConnections';
import { AddonSources } from '../features/deploy/addons/AddonSources';
import { AddonRollouts } from '../features/deploy/addons/AddonRollouts';
import { upgradeWait } from '../features/backups/runs/dueBackup';
import type { ClusterRuntime } from '../engine/ClusterRuntime';
import type { ClusterWriter } from '../engine/ClusterWriter';
import { currentConfig, withAppliedConfig } from '../model/AppliedConfig';
import {
  chooseConfig,
  ConfigChoice,
  NOT_NOW,
  settled,
} from '../features/controlplane/config/chooseConfig';
import type { ConfigRollouts } from '../features/controlplane/config/ConfigRollouts';
import type { OwnConfig } from '../features/controlplane/config/ownConfig';
import { hasExpired, keptMessage } from '../features/clusters/Expiry';
import type { HostObjects } from '../engine/HostObjects';
import type { ControllerMetrics } from '../engine/ControllerMetrics';
import {
  Operations,
  Progress,
} from '../features/backups/operations/Operations';
import type { OperationParts } from '../features/backups/operations/Stage';
import type { Pool } from '../features/clusters/pools/Pool';
import { ALWAYS, AWAKE, StepResults, StepRunner } from '../engine/runSteps';
import { statusAfterSteps } from '../engine/status';
import { changing, Details, RECORDED, StepContext } from '../engine/Step';
import { sleepStep } from '../features/clusters/sleepStep';
import {
  mustYield,
  yieldStep,
} from '../features/controlplane/capacity/yieldStep';
import type { WorkResult } from '../engine/WorkQueue';

export interface ControllerParts extends OperationParts {
  checker: HostChecker;
  groups: GroupTree;
  tenants: TenantConnections;
  reader: UrlReaderService;
  meters: ControllerMetrics;
  /** This host's, by shape. */
  pools: ReadonlyMap<string, Pool>;
}

export interface Built extends WorkResult {
  results: StepResults;
}

/** Runs the steps for a spec that has been checked, and writes what came of them to the status. */
export class Builder {
  private readonly sources: AddonSources;
  private readonly rollouts: AddonRollouts;
  private readonly operations: Operations;

  constructor(
    private readonly parts: ControllerParts,
    private readonly objects: HostObjects,
    private readonly writer: ClusterWriter,
    private readonly configRollouts: ConfigRollouts,
    private readonly signal: AbortSignal,
  ) {
    const { host, reader, settings } = parts;
    this.sources = new AddonSources(host, reader, settings.addonCheckMs);
    this.rollouts = new AddonRollouts(host, settings.addonBatchSize);
    this.operations = new Operations(parts, writer);
  }

  async build(
    adopted: EdgeCluster,
    spec: ClusterSpec,
    own: OwnConfig,
    runtime: ClusterRuntime,
  ): Promise<Built> {
    const [context, choice] = await this.contextFor(
      await this.operations.begin(adopted),
      spec,
      own,
      runtime,
    );
    const { cluster, plan, details, record } = context;
    const steps = new StepRunner(context, this.parts.meters);
    const progress = await this.runSteps(
      steps,
      plan.spec.version !== spec.version,
    );
    const { status, recheckInMs } = statusAfterSteps(
      cluster,
      steps.results,
      new Date(),
      details,
    );
    await this.writer.writeStatus(cluster, {
      ...status,
      ...record,
      ...progress?.fields,
      // Each stage has its own patience.
      ...(progress?.hasMoved && { waits: undefined }),
      appliedVersion: plan.spec.version,
      config: settled(choice.record, status),
    });
    // The config was chosen before it served, so it has yet to ask for its turn.
    const hasWoken =
      choice.refusal === NOT_NOW &&
      !hasCondition(cluster, 'ServerReady') &&
      hasCondition({ status }, 'ServerReady');
    return {
      results: steps.results,
      failed: steps.failed,
      againInMs: progress?.hasMoved || hasWoken ? 0 : recheckInMs,
    };
  }

  private async runSteps(
    steps: StepRunner,
    holdsUpgrade: boolean,
  ): Promise<Progress | undefined> {
    const { cluster, plan } = steps.context;
    const { operation, work } = cluster.status ?? {};
    if (operation && work) {
      return this.operations.advance(steps, operation, work);
    }
    if (plan.spec.sleeping && !runningBackup(cluster)) {
      await steps.run(...ALWAYS, sleepStep);
      return undefined;
    }
    if (await mustYield(steps.context)) {
      await steps.run(...ALWAYS, yieldStep);
      return undefined;
    }
    await steps.run(...ALWAYS, ...AWAKE);
    if (plan.spec.sleeping) {
      steps.results.set(
        'BackupDone',
        changing('BackingUp', 'Going to sleep once its backup is done.'),
      );
    } else if (holdsUpgrade) {
      steps.results.set('BackupDone', upgradeWait(cluster, new Date()));
    }
    return undefined;
  }

  private async contextFor(
    given: EdgeCluster,
    asked: ClusterSpec,
    { settings, applied, previous }: OwnConfig,
    runtime: ClusterRuntime,
  ): Promise<[StepContext, ConfigChoice]> {
    const { host, tenants, auditor, groups } = this.parts;
    let cluster = given;
    // The version that it stays at may no longer be on offer, so its images come from the cluster's own copy.
    const held = applied &&
      applied.version === heldVersion(cluster, settings) && {
        version: applied.version,
        distributions: applied.distributions,
      };
    const current = { ...currentConfig(asked, settings, host.config), ...held };
    const spec = { ...asked, version: current.version };
    const choice = await chooseConfig({
      cluster,
      current,
      applied,
      rollouts: this.configRollouts,
      remember: async admitted => {
        cluster = await this.writer.remember(cluster, { config: admitted });
      },
    });
    const { config, refusal } = choice;
    const details: Details = new Map([['ConfigCurrent', refusal]]);
    if (hasExpired(cluster) && spec.deletionProtection) {
      details.set('NotExpired', {
        reason: 'DeletionProtected',
        message: keptMessage(String(spec.expiresAt)),
      });
    }
    const context: StepContext = {
      auditor,
      groups,
      cluster,
      config,
      previousConfig: [applied, previous].find(
        each =>
          each?.version === cluster.status?.startedVersion &&
          each?.version !== config.version,
      ),
      holdsRestarts:
        config.release !== current.release &&
        cluster.status?.readyGeneration === cluster.metadata.generation,
      plan: planOf(
        cluster,
        spec,
        ...withAppliedConfig(config, settings, host.config),
      ),
      settings,
      sources: this.sources,
      rollouts: this.rollouts,
      details,
      distribution: distributionOf(spec, config.distributions),
      host,
      objects: this.objects,
      tenants,
      runtime,
      signal: this.signal,
      found: {},
      record: Object.fromEntries(
        RECORDED.map(field => [field, cluster.status?.[field]]),
      ),
    };
    return [context, choice];
  }
}
