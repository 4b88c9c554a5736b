import type { ClusterRuntime } from '../../../engine/ClusterRuntime';
import {
  logWarning,
  type ReconcileContext,
} from '../../../engine/ReconcileContext';
import { CONTROLLER_ACTOR, recordChange } from '../../../hosts/changeEvents';
import { successorOf } from '../../../hosts/fleet';
import {
  clusterId,
  clusterNamespace,
  type EdgeCluster,
  hasSharedNodes,
  isAsleep,
  type StoredStatus,
} from '../../../model/EdgeCluster';
import { isArriving } from '../../../model/operations';
import { isAfter, revocationsOf } from '../../../model/revocations';
import { isWarm } from '../../../model/warmClusters';
import { sameJson } from '../../../util/json';
import { backoffMs, sleep } from '../../../util/timing';
import { TokenBucket } from '../../../util/TokenBucket';
import { deviceChanges } from './deviceChanges';
import type { KnownNodes, OwnedRecord } from './KnownNodes';
import { devicesStatus, nextRecord } from './nextRecord';
import type { NodeRecord } from './nodeRecord';
import { NodeWatch } from './NodeWatch';

// A watch that is back within this time has not cost the cluster its contact.
const BLIP_MS = 3_000;

interface Subject
  extends Pick<ReconcileContext, 'host' | 'tenants' | 'settings'> {
  knownNodes: KnownNodes;
  cluster: EdgeCluster;
}

/** Whether the cluster's devices are meant to reach its API now. */
function isOpen(cluster: EdgeCluster): boolean {
  const { apiFirstUpAt, isGated, work } = cluster.status ?? {};
  return Boolean(apiFirstUpAt) && !isGated && !work && !isAsleep(cluster);
}

/** A retirement counts at once, also while the cluster is away and still has the Node. */
function withoutRetired<Node extends { name: string; createdAt: string }>(
  nodes: Node[],
  cluster: EdgeCluster,
): Node[] {
  const retired = new Map(
    revocationsOf(cluster).nodes.map(device => [device.name, device]),
  );
  return nodes.filter(({ name, createdAt }) => {
    const device = retired.get(name);
    return !device || isAfter(device, createdAt);
  });
}

/** Keeps one cluster's record and its devices' history current. It works beside the reconciler, which it never holds up. */
class NodeFollower {
  /** What the cluster's status should say. Undefined until that is known. */
  devices?: StoredStatus['devices'];
  private subject?: Subject;
  private watching?: { watch: NodeWatch; since: number; stop(): void };
  /** When the tenant was stopped while its watch still worked. */
  private stoppedAt?: number;
  private known?: OwnedRecord;
  private isLoaded = false;
  private isSaved = true;
  private isDue = false;
  private isWorking = false;
  private timer?: NodeJS.Timeout;
  private readonly closing = new AbortController();
  // A tenant must not set the rate of writes to the database and the host.
  private readonly writes = new TokenBucket(30, 0.5);

  constructor(private readonly runtime: ClusterRuntime) {}

  follow(subject: Subject): void {
    this.subject = subject;
    if (!isOpen(subject.cluster)) {
      this.onTenantStop();
    } else if (!this.watching) {
      this.startWatch(subject);
    }
    this.update();
  }

  onTenantStop(): void {
    if (this.watching) {
      const { watch, stop } = this.watching;
      this.stoppedAt = watch.sighting ? Date.now() : watch.heardAt;
      this.watching = undefined;
      stop();
    }
  }

  /** Leaves the record to another object with this id. It is read again if this one is ever followed again. */
  standDown(): void {
    this.onTenantStop();
    clearTimeout(this.timer);
    this.subject = undefined;
    this.devices = undefined;
    this.isLoaded = false;
    this.isSaved = true;
  }

  onClose(): void {
    this.closing.abort();
    this.onTenantStop();
    clearTimeout(this.timer);
  }

  private startWatch({ host, tenants, cluster }: Subject): void {
    const watch = new NodeWatch({
      isShared: hasSharedNodes(cluster),
      onChange: () => this.update(),
      connect: async () => {
        const address = this.subject?.cluster.status?.address;
        if (!address) {
          throw new Error('it has no address');
        }
        const namespace = clusterNamespace(cluster);
        const ownerUid = cluster.metadata.uid;
        const location = { host, namespace, ownerUid, address };
        return (await tenants.get(location)).client;
      },
    });
    const stopping = new AbortController();
    this.watching = { watch, since: Date.now(), stop: () => stopping.abort() };
    void watch.run(stopping.signal);
  }

  private update(): void {
    this.isDue = true;
    if (!this.isWorking) {
      this.isWorking = true;
      void this.work();
    }
  }

  private async work(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; this.isDue && this.subject && !signal.aborted; ) {
      const { subject } = this;
      this.isDue = false;
      try {
        await this.sync(subject);
        failures = 0;
      } catch (error) {
        if (failures++ === 0 && !signal.aborted) {
          const { host, cluster } = subject;
          logWarning(host, cluster, 'Cannot keep the list of nodes', error);
        }
        this.isDue = true;
        await sleep(backoffMs(failures, 1_000, 10_000), signal);
      }
      await this.writes.settle(signal);
    }
    this.isWorking = false;
  }

  private async sync(subject: Subject): Promise<void> {
    const { host, cluster, knownNodes } = subject;
    const id = clusterId(cluster);
    if (!this.isLoaded) {
      this.known = await knownNodes.load(id);
      this.isLoaded = true;
    }
    // A backend that has stopped leading has lost its watch, but the cluster has not lost contact.
    this.closing.signal.throwIfAborted();
    if (!this.subject) {
      this.isLoaded = false;
      return;
    }
    const before = this.known?.record;
    const next = this.look(subject) ?? this.lookBack(subject);
    if (!next) {
      return;
    }
    const { uid, record } = next;
    const isSame =
      uid === this.known?.uid &&
      sameJson({ ...before, observedAt: record.observedAt }, record);
    if (!isSame) {
      this.writes.spend(1);
      // The history comes first. A backend that dies here writes the same entries again, under the same ids.
      for (const change of deviceChanges(before, record)) {
        await recordChange(host, cluster, CONTROLLER_ACTOR, change);
      }
      this.known = next;
      this.isSaved = false;
    }
    try {
      if (!this.isSaved && this.known) {
        await knownNodes.save(id, this.known);
        this.isSaved = true;
      }
    } finally {
      this.publish(record, cluster);
    }
  }

  /** The record of a cluster that is in reach. */
  private look({ cluster, settings }: Subject): OwnedRecord | undefined {
    const sighting = this.watching?.watch.sighting;
    if (!this.watching || !sighting) {
      return undefined;
    }
    const { uid } = cluster.metadata;
    const { known, stoppedAt } = this;
    const hasBeenAway = known?.uid !== uid || stoppedAt !== undefined;
    this.stoppedAt = undefined;
    const { record, dueAt } = nextRecord(
      known && {
        ...known.record,
        nodes: withoutRetired(known.record.nodes, cluster),
        ...(hasBeenAway && { contactSince: undefined }),
      },
      { ...sighting, nodes: withoutRetired(sighting.nodes, cluster) },
      {
        now: Date.now(),
        graceMs: settings.deviceGraceMs,
        followedSince: this.watching.since,
        devices: cluster.status?.devices,
        operationId: cluster.status?.operation?.id,
      },
    );
    this.updateAt(dueAt);
    return { uid, record };
  }

  /** The record of a cluster that is out of reach. Its devices stay as they were. */
  private lookBack({ cluster }: Subject): OwnedRecord | undefined {
    if (!this.known) {
      return undefined;
    }
    const { uid, record } = this.known;
    const watch = this.watching?.watch;
    const lostAt = watch ? (watch.failingSince ?? Infinity) + BLIP_MS : 0;
    const isLost = Date.now() >= lostAt && uid === cluster.metadata.uid;
    this.updateAt(Date.now() < lostAt ? lostAt : Infinity);
    const loss: Partial<NodeRecord> = {
      contactSince: undefined,
      observedAt: Math.max(
        record.observedAt,
        watch?.heardAt ?? this.stoppedAt ?? 0,
      ),
    };
    const nodes = withoutRetired(record.nodes, cluster);
    return { uid, record: { ...record, nodes, ...(isLost && loss) } };
  }

  private updateAt(time: number): void {
    clearTimeout(this.timer);
    if (time < Infinity) {
      const delayMs = Math.max(0, time - Date.now());
      this.timer = setTimeout(() => this.update(), delayMs).unref();
    }
  }

  private publish(record: NodeRecord, { status }: EdgeCluster): void {
    const devices = devicesStatus(record);
    const hasHadAny = devices.total > 0 || status?.devices || this.devices;
    if (hasHadAny && !sameJson(devices, this.devices)) {
      this.devices = devices;
      this.runtime.wakeSoon();
    }
  }
}

/** Follows the nodes of a cluster whose API has been up, and puts what is known of its devices in its status. */
export async function followNodes(
  { writer, runtime, host, hosts, tenants, settings }: ReconcileContext,
  knownNodes: KnownNodes,
): Promise<void> {
  const { cluster } = writer;
  const { metadata, spec, status } = cluster;
  if (!status || isWarm(cluster) || isArriving(cluster)) {
    return;
  }
  const follower = runtime.state(NodeFollower);
  if (successorOf(cluster, hosts)) {
    follower.standDown();
    // The devices are the successor's now, and a count that stayed here would never change.
    if (status.devices) {
      await writer.checkpoint({ devices: undefined });
    }
    return;
  }
  if (metadata.deletionTimestamp && !spec.deletionProtection) {
    follower.onTenantStop();
    return;
  }
  follower.follow({ host, tenants, settings, knownNodes, cluster });
  if (follower.devices) {
    await writer.checkpoint({ devices: follower.devices });
  }
}
