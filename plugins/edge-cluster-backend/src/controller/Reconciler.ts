import {
  ClusterSpec,
  clusterSpecInputSchema,
  normalizeOwner,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1StatefulSet } from '@kubernetes/client-node';
import type { Settings } from '../config/readSettings';
import { distributionOf } from '../distributions';
import { assertServersReachable } from '../distributions/common/serverAddresses';
import { assertClearOfHost } from '../hosts/knownRanges';
import { Kinds } from '../kube/objects';
import { wantedAddons } from '../model/addonCatalog';
import { nextRun } from '../model/backupRules';
import {
  clusterNamespace,
  EdgeCluster,
  FINALIZER,
  MEMBER_ANNOTATION,
} from '../model/EdgeCluster';
import { claimOn, shapeOfMember } from '../model/members';
import { hasDeparted, isArriving, runningBackup } from '../model/operations';
import { assertMayBecome } from '../model/specChanges';
import { assertOffered, withDefaults } from '../model/specRules';
import { errorMessage } from '../util/errorMessage';
import { deadline } from '../util/timing';
import { Backups } from './backups/Backups';
import { recordLastHolder } from './backups/recordHolder';
import { Builder, ControllerParts } from './Builder';
import type { ClusterMemory } from './ClusterMemory';
import { ClusterWriter } from './ClusterWriter';
import type { ConfigRollouts } from './config/ConfigRollouts';
import { readOwnConfig } from './config/ownConfig';
import { Expiry } from './Expiry';
import type { HostObjects } from './HostObjects';
import { dropIfAbandoned } from './operations/arrivalStages';
import { handOver } from './pools/handOver';
import { takeOver } from './pools/takeOver';
import { resultOfError } from './runSteps';
import { startedVersion } from './startedVersion';
import { stalled, Waiting } from './Step';
import { sweepAccess } from './sweepAccess';
import { revokeOidcBindings } from './syncOidcBindings';
import { tearDown } from './tearDown';
import type { WorkResult } from './WorkQueue';

const NAME_RECHECK_MS = 10_000;
const SOURCE_RECHECK_MS = 2_000;
const LONGEST_SWEEP_MS = 60_000;

function noLaterThan(result: WorkResult, ...times: number[]): WorkResult {
  const delays = times.map(time => time - Date.now());
  return {
    ...result,
    againInMs: Math.min(result.againInMs ?? Infinity, ...delays),
  };
}

/** A backup that is overdue waits for something that announces itself. */
function nextBackupTime(cluster: EdgeCluster): number {
  const { nextBackupAt = '', work, apiFirstUpAt } = cluster.status ?? {};
  const time = Date.parse(nextBackupAt) || Infinity;
  const isHeld = work || runningBackup(cluster) || !apiFirstUpAt;
  return isHeld && time <= Date.now()
    ? Infinity
    : Math.max(time, Date.now() + 1_000);
}

/** Brings one cluster to what its object says, from whatever state it is in. */
export class Reconciler {
  private readonly writer: ClusterWriter;
  private readonly expiry: Expiry;
  private readonly backups: Backups;
  private readonly builder: Builder;

  constructor(
    private readonly parts: ControllerParts,
    private readonly objects: HostObjects,
    configRollouts: ConfigRollouts,
    private readonly signal: AbortSignal,
  ) {
    this.writer = new ClusterWriter(parts.host, objects.client);
    this.expiry = new Expiry(parts);
    this.backups = new Backups(parts, objects, this.writer);
    this.builder = new Builder(
      parts,
      objects,
      this.writer,
      configRollouts,
      signal,
    );
  }

  async reconcile(
    given: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { objects, writer } = this;
    const cluster = await takeOver(given, this.parts.host, objects, writer);
    if (!cluster) {
      return { againInMs: SOURCE_RECHECK_MS };
    }
    // Its member may then go, and a saved copy of the object cannot bring the id back.
    return this.tend(
      cluster.status?.acceptedSpec
        ? await writer.clear(cluster, [MEMBER_ANNOTATION])
        : cluster,
      memory,
    );
  }

  /** A member of a warm pool has no name to claim, no expiry and no backups. */
  async reconcileMember(
    member: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { host, pools } = this.parts;
    const claim = claimOn(member);
    if (member.metadata.deletionTimestamp) {
      return this.finalize(member);
    }
    if (claim) {
      return handOver(member, claim, host, this.objects);
    }
    // The pools' keeper replaces one that the config has left behind.
    return pools.has(shapeOfMember(member))
      ? this.converge(member, memory)
      : {};
  }

  private async tend(
    cluster: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { host, claims } = this.parts;
    // The name, the expiry and the backups are then the other object's.
    const isSpare = isArriving(cluster) || hasDeparted(cluster);
    const holder = isSpare
      ? host.name
      : await claims.claim(cluster.metadata.name, host, {
          uid: cluster.metadata.uid,
          owner: normalizeOwner(cluster.spec.owner) ?? '',
        });
    if (cluster.metadata.deletionTimestamp) {
      memory.close();
      return this.finalize(cluster);
    }
    if (isSpare) {
      return (await dropIfAbandoned(this.parts, cluster))
        ? {}
        : noLaterThan(
            await this.converge(cluster, memory),
            Date.now() + SOURCE_RECHECK_MS,
          );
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
    const expiryAt = Date.now() + againInMs;
    const tended = await this.backups.tend(
      notice || cluster.status
        ? await this.writer.remember(cluster, { expiryNotice: notice })
        : cluster,
      memory,
    );
    return noLaterThan(
      await this.converge(tended, memory),
      expiryAt,
      nextBackupTime(tended),
    );
  }

  private async converge(
    given: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<WorkResult> {
    const { host } = this.parts;
    const own = await readOwnConfig(given, this.parts.settings, this.objects);
    const { settings } = own;
    // First, since a spec that goes back to an earlier version is judged by it.
    const started = await startedVersion(given, this.objects);
    const cluster = started
      ? await this.writer.remember(given, { startedVersion: started })
      : given;
    // A running cluster is not stalled for a range that its host has come to use since.
    const hostRanges = cluster.status?.acceptedSpec
      ? []
      : await host.addressRanges();
    let spec: ClusterSpec;
    try {
      spec = this.checkedSpec(cluster, settings);
      assertClearOfHost(spec, hostRanges);
    } catch (error) {
      return this.stall(cluster, stalled('InvalidSpec', errorMessage(error)));
    }
    const profile = settings.profiles.get(spec.profile);
    const adopted = await this.writer.adopt(cluster, spec, profile);
    const {
      cluster: built,
      results,
      failed,
      againInMs,
    } = await this.builder.build(adopted, spec, own, memory);
    // Its servers go on serving while it waits for a new address.
    const isSwept =
      results.get('EndpointReady')?.outcome !== 'waiting' ||
      (await this.sweep(built));
    // Backups are tended first, and so have yet to see what this run has stored.
    const isNew = !cluster.status && spec.backup?.schedule;
    return { failed: failed || !isSwept, againInMs: isNew ? 0 : againInMs };
  }

  private checkedSpec(
    { metadata, spec: input, status }: EdgeCluster,
    settings: Settings,
  ): ClusterSpec {
    const { host } = this.parts;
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
    if (spec.backup?.schedule !== undefined) {
      nextRun(spec.backup.schedule, new Date());
    }
    return spec;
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
    await recordLastHolder(this.parts, cluster);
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
