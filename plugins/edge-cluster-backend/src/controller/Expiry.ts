import { parseDurationSeconds } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { EDGE_CLUSTER, EdgeCluster, StoredStatus } from '../model/EdgeCluster';
import { Announcers, audited, notifyOwners } from './announce';
import type { ClusterMemory } from './ClusterMemory';

export interface ExpiryResult {
  isDeleted?: boolean;
  /** What the status is to remember. */
  notice?: StoredStatus['expiryNotice'];
  againInMs: number;
}

type Kind = 'Warning' | 'Kept' | 'Deleted';

const SEND_AGAIN_MS = 60_000;

function words(
  kind: Kind,
  { metadata: { name }, spec: { expiresAt, deletionProtection } }: EdgeCluster,
): { title: string; description: string } {
  const fate = deletionProtection
    ? 'It is kept for as long as it has deletionProtection.'
    : 'It is then deleted, with all its data.';
  return {
    Warning: {
      title: `The cluster ${name} expires soon`,
      description: `It expires at ${expiresAt}. ${fate} To keep it, set a later expiresAt or a new ttl.`,
    },
    Kept: {
      title: `The cluster ${name} has expired`,
      description: keptMessage(String(expiresAt)),
    },
    Deleted: {
      title: `The cluster ${name} has been deleted`,
      description: `It expired at ${expiresAt}.`,
    },
  }[kind];
}

export function keptMessage(expiresAt: string): string {
  return `The cluster expired at ${expiresAt}, and is kept because it has deletionProtection. Lifting that deletes it at once, unless expiresAt is moved first.`;
}

export function hasExpired({ spec }: EdgeCluster): boolean {
  return Date.parse(spec.expiresAt ?? '') <= Date.now();
}

/** Warns a cluster's owners of its expiry, and deletes it when the time has come. */
export class Expiry {
  constructor(private readonly parts: Announcers) {}

  async enforce(
    cluster: EdgeCluster,
    memory: ClusterMemory,
  ): Promise<ExpiryResult> {
    const { expiresAt = '', deletionProtection } = cluster.spec;
    const leftMs = Date.parse(expiresAt) - Date.now();
    const warningMs =
      Number(parseDurationSeconds(this.parts.settings.expiryWarning)) * 1000;
    if (!(leftMs <= warningMs)) {
      return { againInMs: leftMs - warningMs || Infinity };
    }
    const isDue = leftMs <= 0;
    const kind = isDue && deletionProtection ? 'Kept' : 'Warning';
    const last = cluster.status?.expiryNotice;
    const isTold =
      (last?.expiresAt === expiresAt && last.kind === kind) ||
      (await memory.unlessDone(
        'expiry-notice',
        [expiresAt, kind],
        () => this.tell(cluster, kind),
        SEND_AGAIN_MS,
      ));
    // The owner asked for this, and a Backstage need not have notifications, so a failed warning does not stop it.
    if (isDue && !deletionProtection) {
      await this.delete(cluster);
      return { isDeleted: true, againInMs: Infinity };
    }
    return {
      notice: isTold ? { expiresAt, kind } : last,
      againInMs: Math.min(
        isDue ? Infinity : Date.parse(expiresAt) - Date.now(),
        isTold ? Infinity : SEND_AGAIN_MS,
      ),
    };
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
    await this.tell(cluster, 'Deleted');
  }

  private tell(cluster: EdgeCluster, kind: Kind): Promise<boolean> {
    const isDeleted = kind === 'Deleted';
    return notifyOwners(this.parts, cluster, {
      ...words(kind, cluster),
      topic: 'Cluster expiry',
      scope: isDeleted ? 'deleted' : 'expiry',
      isDeleted,
    });
  }
}
