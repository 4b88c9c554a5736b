import type { ClusterSignal } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import { Kinds, ResourceType } from '../../kube/objects';
import { watchChanges } from '../../kube/watchChanges';
import type { EdgeCluster } from '../../model/EdgeCluster';
import type { ClusterSignals } from './ClusterSignals';
import type { AuthorizedCluster, TenantAccess } from '../../api/TenantAccess';

export type TenantPart = Exclude<ClusterSignal['part'], 'cluster'>;

/** docs/limits.md states these. */
export const WATCH_LIMITS = { idleMs: 60_000, parts: 400 };

const TYPES: Record<TenantPart, ResourceType[]> = {
  nodes: [Kinds.Node],
  pods: [Kinds.Pod],
  services: [Kinds.Service, Kinds.EndpointSlice],
  events: [Kinds.Event],
};

/** The part of a page that shows objects of this type, if their changes are signalled. */
export function partOf(type: ResourceType): TenantPart | undefined {
  return (Object.keys(TYPES) as TenantPart[]).find(part =>
    TYPES[part].includes(type),
  );
}

interface Watch {
  /** As of the latest read. */
  admitted: AuthorizedCluster;
  idle: NodeJS.Timeout;
  stop: AbortController;
}

function keyOf({ metadata }: EdgeCluster, part: string): string {
  return `${metadata.uid} ${part}`;
}

/** Watches the parts of tenants that someone is looking at, and signals their changes. */
export class TenantWatches {
  private readonly watches = new Map<string, Watch>();

  constructor(
    private readonly access: Pick<TenantAccess, 'withSession'>,
    private readonly signals: Pick<ClusterSignals, 'tell'>,
    private readonly shutdown: AbortSignal,
    private readonly limits: typeof WATCH_LIMITS = WATCH_LIMITS,
  ) {}

  /** Ends the watches of a cluster that goes away or to sleep. */
  follow(host: Pick<Host, 'subscribe'>): void {
    host.subscribe({
      onClusterChange: (before, after) => {
        if (
          before &&
          (!after || after.metadata.deletionTimestamp || after.spec.sleeping)
        ) {
          Object.keys(TYPES).forEach(part => this.end(keyOf(before, part)));
        }
      },
    });
  }

  /** Call it after a read that worked. A new watch signals once, for what changed since that read. */
  keep(admitted: AuthorizedCluster, ...parts: TenantPart[]): void {
    for (const part of parts) {
      const watch = this.watches.get(keyOf(admitted.object, part));
      if (watch) {
        watch.admitted = admitted;
        watch.idle.refresh();
      } else if (this.watches.size < this.limits.parts) {
        this.start(admitted, part);
      }
    }
  }

  private start(admitted: AuthorizedCluster, part: TenantPart): void {
    const key = keyOf(admitted.object, part);
    const watch: Watch = {
      admitted,
      idle: setTimeout(() => this.end(key), this.limits.idleMs).unref(),
      stop: new AbortController(),
    };
    this.watches.set(key, watch);
    for (const type of TYPES[part]) {
      watchChanges(
        {
          type,
          connect: () =>
            this.access.withSession(
              watch.admitted,
              async ({ streams }) => streams,
            ),
          onChange: () => this.signals.tell(admitted.cluster.name, part),
        },
        AbortSignal.any([watch.stop.signal, this.shutdown]),
      );
    }
  }

  private end(key: string): void {
    const watch = this.watches.get(key);
    this.watches.delete(key);
    clearTimeout(watch?.idle);
    watch?.stop.abort();
  }
}
