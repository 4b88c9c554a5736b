import {
  ClusterSpec,
  clusterSpecInputSchema,
  normalizeOwner,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../config/readSettings';
import { distributionOf } from '../distributions';
import { assertServersReachable } from '../distributions/common/serverAddresses';
import { assertClearOfHost } from '../hosts/knownRanges';
import { wantedAddons } from '../model/addonCatalog';
import { assertSchedule, scheduleOf } from '../model/backupRules';
import { EdgeCluster, MEMBER_ANNOTATION } from '../model/EdgeCluster';
import { claimOn, shapeOfMember } from '../model/members';
import { ACCEPTED_LOSS_ANNOTATION } from '../model/names';
import {
  hasDeparted,
  isArriving,
  pendingRequest,
  runningBackup,
} from '../model/operations';
import { assertMayBecome } from '../model/specChanges';
import { assertOffered, mostWorkers, withDefaults } from '../model/specRules';
import { errorMessage, stackOf } from '../util/errorMessage';
import { deadline, untilAborted } from '../util/timing';
import { enforceRevocations } from '../features/access/enforcement/enforceRevocations';
import { Backups } from '../features/backups/runs/Backups';
import { Builder, ControllerParts } from './Builder';
import type { ClusterRuntime } from '../engine/ClusterRuntime';
import { saveRecord } from '../features/controlplane/clusterRecord';
import { ClusterWriter } from '../engine/ClusterWriter';
import type { ConfigRollouts } from '../features/controlplane/config/ConfigRollouts';
import { readOwnConfig } from '../features/controlplane/config/ownConfig';
import { Deletion } from '../features/clusters/Deletion';
import { Expiry } from '../features/clusters/Expiry';
import type { HostObjects } from '../engine/HostObjects';
import { dropIfAbandoned } from '../features/backups/operations/arrivalStages';
import { takeUpOrphan } from '../features/clusters/orphans';
import { handOver } from '../features/clusters/pools/handOver';
import { takeOver } from '../features/clusters/pools/takeOver';
import { type StepResults } from '../engine/runSteps';
import { startedVersion } from '../features/controlplane/servers/startedVersion';
import { stalled } from '../engine/Step';
import { stopIfSuperseded } from '../features/backups/superseded';
import type { WorkResult } from '../engine/WorkQueue';

const NAME_RECHECK_MS = 10_000;
const SOURCE_RECHECK_MS = 2_000;
const CLAIM_TIMEOUT_MS = 3_000;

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
  const isHeld =
    work || runningBackup(cluster) || pendingRequest(cluster) || !apiFirstUpAt;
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
  private readonly deletion: Deletion;

  constructor(
    private readonly parts: ControllerParts,
    private readonly objects: HostObjects,
    configRollouts: ConfigRollouts,
    private readonly signal: AbortSignal,
  ) {
    this.writer = new ClusterWriter(parts.host, objects.client);
    this.expiry = new Expiry(parts);
    this.backups = new Backups(parts, objects, this.writer);
    this.deletion = new Deletion(parts, objects, this.writer, this.backups);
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
    runtime: ClusterRuntime,
  ): Promise<WorkResult> {
    // The backend's account may go with that namespace within seconds.
    if (this.objects.isSystemNamespaceDeleted) {
      return this.deletion.abandon(given);
    }
    const results: StepResults = new Map();
    let after: WorkResult = {};
    const result = await this.adoptAndTend(given, runtime, results).finally(
      async () => {
        after = await this.safeguard(given, results);
      },
    );
    return {
      failed: result.failed || after.failed,
      againInMs: Math.min(
        result.againInMs ?? Infinity,
        after.againInMs ?? Infinity,
      ),
    };
  }

  /** A member of a warm pool has no name to claim, no expiry and no backups. */
  async reconcileMember(
    member: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<WorkResult> {
    const { host, pools } = this.parts;
    const claim = claimOn(member);
    if (
      member.metadata.deletionTimestamp ||
      (this.objects.isSystemNamespaceDeleted && !claim)
    ) {
      return this.deletion.tearDown(member);
    }
    if (claim) {
      return handOver(member, claim, host, this.objects);
    }
    // The pools' keeper replaces one that the config has left behind.
    return pools.has(shapeOfMember(member))
      ? this.converge(member, runtime, new Map())
      : {};
  }

  /** What must happen however far the rest of a reconcile has got. */
  private async safeguard(
    { metadata }: EdgeCluster,
    results: StepResults,
  ): Promise<WorkResult> {
    const { objects, parts, signal } = this;
    const cluster = parts.host.cached(metadata.name);
    const isGoing =
      cluster?.metadata.deletionTimestamp && !cluster.spec.deletionProtection;
    if (
      cluster?.metadata.uid !== metadata.uid ||
      !cluster.status?.apiFirstUpAt ||
      isGoing
    ) {
      return {};
    }
    const failure =
      (what: string) =>
      (error: unknown): WorkResult => {
        signal.throwIfAborted();
        parts.host.logger.warn(`Cannot ${what}: ${errorMessage(error)}`, {
          cluster: metadata.name,
          ...stackOf(error),
        });
        return { failed: true };
      };
    const [enforced, saved] = await Promise.all([
      enforceRevocations(parts, cluster, { objects, results, signal }).catch(
        failure('enforce revocations'),
      ),
      saveRecord(cluster, objects).catch(failure("save the cluster's record")),
    ]);
    return { ...enforced, ...saved };
  }

  /** `results` gets those of the steps that have run. */
  private async adoptAndTend(
    given: EdgeCluster,
    runtime: ClusterRuntime,
    results: StepResults,
  ): Promise<WorkResult> {
    const { objects, writer } = this;
    const { host } = this.parts;
    const cluster = await takeOver(
      await takeUpOrphan(given, { host, objects, writer }),
      host,
      objects,
      writer,
    );
    if (!cluster) {
      return { againInMs: SOURCE_RECHECK_MS };
    }
    const { annotations = {} } = cluster.metadata;
    const most = mostWorkers(
      withDefaults(cluster.spec, this.parts.settings, host.config),
    );
    const spent = [
      // Its member may then go, and a saved copy of the object cannot bring the id back.
      ...(cluster.status?.acceptedSpec ? [MEMBER_ANNOTATION] : []),
      ...(annotations[ACCEPTED_LOSS_ANNOTATION] === String(most)
        ? []
        : [ACCEPTED_LOSS_ANNOTATION]),
    ];
    return this.tend(await writer.clear(cluster, spent), runtime, results);
  }

  /** The host that has the cluster's name. A cluster that has had it keeps it while the database is down. */
  private async claimName({
    metadata,
    spec,
    status,
  }: EdgeCluster): Promise<string> {
    const { host, claims } = this.parts;
    const claiming = claims.claim(metadata.name, host, {
      uid: metadata.uid,
      owner: normalizeOwner(spec.owner) ?? '',
    });
    const hasHadName =
      status?.acceptedSpec &&
      !status.conditions.some(({ reason }) => reason === 'NameTaken');
    if (!hasHadName) {
      return claiming;
    }
    return untilAborted(
      claiming,
      deadline(CLAIM_TIMEOUT_MS, 'no answer'),
    ).catch(error => {
      host.logger.warn(
        `Cannot record a cluster's name in the database: ${errorMessage(
          error,
        )}`,
        { cluster: metadata.name },
      );
      return host.name;
    });
  }

  private async tend(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
    results: StepResults,
  ): Promise<WorkResult> {
    const { host, hosts } = this.parts;
    // The name, the expiry and the backups are then the other object's.
    const isSpare = isArriving(cluster) || hasDeparted(cluster);
    const holder = isSpare ? host.name : await this.claimName(cluster);
    if (cluster.metadata.deletionTimestamp) {
      return this.deletion.finalize(cluster, runtime);
    }
    if (isSpare) {
      return (await dropIfAbandoned(this.parts, cluster))
        ? {}
        : noLaterThan(
            await this.converge(cluster, runtime, results),
            Date.now() + SOURCE_RECHECK_MS,
          );
    }
    const rival =
      (await stopIfSuperseded(cluster, hosts, this.objects)) ??
      (holder !== host.name &&
        stalled(
          'NameTaken',
          `A cluster on the host "${holder}" already has this name.`,
        ));
    if (rival) {
      await this.writer.report(cluster, rival);
      return { againInMs: NAME_RECHECK_MS };
    }
    // First, since a cluster that is broken expires too.
    const { isDeleted, notice, againInMs } = await this.expiry.enforce(
      cluster,
      runtime,
    );
    if (isDeleted) {
      return {};
    }
    const expiryAt = Date.now() + againInMs;
    const tended = await this.backups.tend(
      notice || cluster.status
        ? await this.writer.remember(cluster, { expiryNotice: notice })
        : cluster,
      runtime,
    );
    return noLaterThan(
      await this.converge(tended, runtime, results),
      expiryAt,
      nextBackupTime(tended),
    );
  }

  private async converge(
    given: EdgeCluster,
    runtime: ClusterRuntime,
    results: StepResults,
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
      await this.writer.report(
        cluster,
        stalled('InvalidSpec', errorMessage(error)),
      );
      return {};
    }
    const profile = settings.profiles.get(spec.profile);
    const adopted = await this.writer.adopt(cluster, spec, profile);
    const built = await this.builder.build(adopted, spec, own, runtime);
    built.results.forEach((result, type) => results.set(type, result));
    // Backups are tended first, and so have yet to see what this run has stored.
    const isNew = !cluster.status && scheduleOf(adopted, settings);
    return { failed: built.failed, againInMs: isNew ? 0 : built.againInMs };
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
    assertSchedule(spec);
    return spec;
  }
}
