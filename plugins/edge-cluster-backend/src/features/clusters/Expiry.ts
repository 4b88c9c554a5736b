import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  hasVolume,
  SafetyBackup,
  safetyBackupOf,
} from '../../model/backupRules';
import {
  API_GROUP,
  EDGE_CLUSTER,
  EdgeCluster,
  FINALIZER,
  StoredStatus,
} from '../../model/EdgeCluster';
import { skipsLastBackup } from '../../model/operations';
import { Announcers, audited, notifyOwners } from '../../engine/announce';
import type { ClusterRuntime } from '../../engine/ClusterRuntime';
import { tellOfDeletion } from '../backups/deletionNotice';

export interface ExpiryResult {
  isDeleted?: boolean;
  /** What the status is to remember. */
  notice?: StoredStatus['expiryNotice'];
  againInMs: number;
}

type Kind = 'Warning' | 'Kept';

/** The time to which the controller has put off an expiry. It does so once for each. */
const GRACE_ANNOTATION = `${API_GROUP}/expiry-grace`;
const SEND_AGAIN_MS = 60_000;

function words(
  kind: Kind,
  { metadata: { name }, spec: { expiresAt, deletionProtection } }: EdgeCluster,
  { planned, message }: SafetyBackup,
): { title: string; description: string } {
  const wayBack = planned
    ? `${message} Meanwhile it can be brought back on the fleet page.`
    : message;
  const fate = deletionProtection
    ? 'It is kept for as long as it has deletionProtection.'
    : `It is then deleted, with all its data. ${wayBack}`;
  return {
    Warning: {
      title: `The cluster ${name} expires soon`,
      description: `It expires at ${expiresAt}. ${fate} To keep it, set a later expiresAt or a new ttl.`,
    },
    Kept: {
      title: `The cluster ${name} has expired`,
      description: keptMessage(String(expiresAt)),
    },
  }[kind];
}

export function keptMessage(expiresAt: string): string {
  return `The cluster expired at ${expiresAt}, and is kept because it has deletionProtection. To lift that, move or remove expiresAt in the same request, or accept the deletion with acceptLoss.`;
}

export function hasExpired({ spec }: EdgeCluster): boolean {
  return Date.parse(spec.expiresAt ?? '') <= Date.now();
}

/** Warns a cluster's owners of its expiry, and deletes it when the time has come. */
export class Expiry {
  constructor(private readonly parts: Announcers) {}

  async enforce(
    cluster: EdgeCluster,
    runtime: ClusterRuntime,
  ): Promise<ExpiryResult> {
    const { expiresAt = '', deletionProtection } = cluster.spec;
    const leftMs = Date.parse(expiresAt) - Date.now();
    if (!(leftMs <= this.warningMs)) {
      return { againInMs: leftMs - this.warningMs || Infinity };
    }
    const isDue = leftMs <= 0;
    if (isDue && !deletionProtection) {
      return this.expire(cluster);
    }
    const kind = isDue ? 'Kept' : 'Warning';
    const last = cluster.status?.expiryNotice;
    const isTold =
      (last?.expiresAt === expiresAt && last.kind === kind) ||
      (await runtime.cached(
        'expiry-notice',
        [expiresAt, kind],
        () => this.tell(cluster, kind),
        SEND_AGAIN_MS,
      ));
    return {
      notice: isTold ? { expiresAt, kind } : last,
      againInMs: Math.min(
        isDue ? Infinity : Date.parse(expiresAt) - Date.now(),
        isTold ? Infinity : SEND_AGAIN_MS,
      ),
    };
  }

  private get warningMs(): number {
    const { expiryWarning } = this.parts.settings;
    return Number(parseDurationSeconds(expiryWarning)) * 1000;
  }

  private safetyBackup(cluster: EdgeCluster): SafetyBackup {
    const skip = skipsLastBackup(cluster);
    return safetyBackupOf(cluster, this.parts.settings, skip);
  }

  private async expire(cluster: EdgeCluster): Promise<ExpiryResult> {
    const { metadata, spec, status } = cluster;
    const notice = status?.expiryNotice;
    const graceEnd = Date.parse(metadata.annotations?.[GRACE_ANNOTATION] ?? '');
    // Whatever applies the object may have put the former expiresAt back.
    if (
      graceEnd > Date.now() &&
      Date.parse(String(spec.expiresAt)) < graceEnd
    ) {
      return { notice, againInMs: graceEnd - Date.now() };
    }
    const hasHadWarning =
      notice?.expiresAt === spec.expiresAt ||
      Date.parse(String(spec.expiresAt)) <= graceEnd;
    const wouldLoseData =
      status?.apiFirstUpAt &&
      hasVolume(cluster) &&
      !this.safetyBackup(cluster).planned;
    if (wouldLoseData && !hasHadWarning) {
      await this.putOff(cluster);
      return { notice, againInMs: 0 };
    }
    await this.delete(cluster);
    return { isDeleted: true, againInMs: Infinity };
  }

  /** With no notification and no way back, a cluster that has stopped is the only warning that its users get. */
  private async putOff(cluster: EdgeCluster): Promise<void> {
    const { host } = this.parts;
    const { name, resourceVersion } = cluster.metadata;
    const expiresAt = new Date(Date.now() + this.warningMs).toISOString();
    const did = `put the cluster to sleep until ${expiresAt}. It expired at ${cluster.spec.expiresAt}, but its owners were not warned and no backup can be taken`;
    await audited(
      this.parts,
      cluster,
      { eventId: 'expire-cluster', reason: 'ExpiryPutOff', did },
      async () =>
        host.clusters.observe(
          await host.client.patch<EdgeCluster>(host.clusterPath(name), {
            metadata: {
              resourceVersion,
              annotations: { [GRACE_ANNOTATION]: expiresAt },
            },
            spec: { sleeping: true, expiresAt },
          }),
        ),
    );
  }

  private async delete(cluster: EdgeCluster): Promise<void> {
    const { metadata, spec } = cluster;
    const did = `deleted the cluster, which expired at ${spec.expiresAt}`;
    await audited(
      this.parts,
      cluster,
      { eventId: 'expire-cluster', reason: 'Expired', did },
      // An extension that we have not seen yet wins.
      () =>
        this.parts.host.client.delete(EDGE_CLUSTER, metadata, {
          resourceVersion: metadata.resourceVersion,
        }),
    );
    // With the finalizer, the owners are told once it is known whether there is a last backup.
    if (!metadata.finalizers?.includes(FINALIZER)) {
      const { message } = this.safetyBackup(cluster);
      await tellOfDeletion(this.parts, cluster, message);
    }
  }

  private tell(cluster: EdgeCluster, kind: Kind): Promise<boolean> {
    return notifyOwners(this.parts, cluster, {
      ...words(kind, cluster, this.safetyBackup(cluster)),
      topic: 'Cluster expiry',
      scope: 'expiry',
    });
  }
}
