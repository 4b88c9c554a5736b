import type { ClusterSignal } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  AuthorizedCluster,
  TenantAccess,
  TenantSession,
} from '../../api/TenantAccess';
import type { Host } from '../../hosts/Host';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, type ResourceType } from '../../kube/objects';
import { watchChanges } from '../../kube/watchChanges';
import { isAsleep } from '../../model/EdgeCluster';
import type { ListReader, NamedRow, TableSource } from '../../tenant/readTable';
import { sameJson } from '../../util/json';
import { MIB } from '../../util/units';
import type { ClusterSignals } from './ClusterSignals';
import { WatchedTable } from './WatchedTable';

/** docs/limits.md states these. */
export const WATCH_LIMITS = {
  idleMs: 60_000,
  // A tenant that hangs is noticed within this time.
  watchSeconds: 10,
  // Each table's watch takes one of the tenant's connections for streams.
  tablesPerCluster: 16,
  tables: 1_000,
  tableBytes: 128 * MIB,
  metadataWatches: 500,
};

/** The part of a page that a change of each type makes stale. */
const PARTS = new Map<ResourceType, ClusterSignal['part']>([
  [Kinds.Node, 'nodes'],
  [Kinds.Pod, 'pods'],
  [Kinds.Service, 'services'],
  [Kinds.EndpointSlice, 'services'],
  [Kinds.Event, 'events'],
]);

type Rows = Promise<NamedRow[]>;
type Table = WatchedTable<NamedRow>;

interface Watch {
  /** The UID of the cluster's object. */
  uid: string;
  /** As of the latest read. */
  authorized: AuthorizedCluster;
  type: ResourceType;
  /** Undefined for a watch of metadata, which only signals. */
  table?: Table;
  idle: NodeJS.Timeout;
  signal: AbortSignal;
  end(): void;
}

function bytesOf(watches: Iterable<Watch>): number {
  return [...watches].reduce((sum, { table }) => sum + (table?.bytes ?? 0), 0);
}

/**
 * Watches what open pages show of tenants, and signals each change. A list's rows are cached, so
 * that no reader, sort or change costs a new list. Where no cached table covers a page, a watch of
 * metadata sends the signals instead.
 */
export class TenantWatches {
  /** Least recently read first. */
  private readonly watches = new Set<Watch>();
  /** The lists that are under way, by their source, and then by cluster and namespace. */
  private readonly pending = new WeakMap<object, Map<string, Rows>>();

  constructor(
    private readonly access: Pick<TenantAccess, 'withSession'>,
    private readonly signals: Pick<ClusterSignals, 'tell'>,
    private readonly shutdown: AbortSignal,
    private readonly limits: typeof WATCH_LIMITS = WATCH_LIMITS,
  ) {}

  /** Ends the watches of a cluster that is deleted, falls asleep or changes its address. */
  follow(host: Pick<Host, 'subscribe'>): void {
    host.subscribe({
      onClusterChange: (before, after) => {
        if (
          !after ||
          after.metadata.deletionTimestamp ||
          isAsleep(after) ||
          !sameJson(before?.status?.address, after.status?.address)
        ) {
          this.of(before?.metadata.uid).forEach(watch => watch.end());
        }
      },
    });
  }

  readerFor(session: TenantSession): ListReader {
    return (client, source, namespace) =>
      this.read({ ...session, client }, source, namespace);
  }

  async read<Row extends NamedRow>(
    session: TenantSession,
    source: TableSource<unknown, Row>,
    namespace?: string,
  ): Promise<Row[]> {
    const isOfSource = ({ table }: Watch): boolean => table?.source === source;
    const cached = this.touch(session, namespace, isOfSource);
    if (cached?.table) {
      const rows = cached.table.rows as Row[];
      return namespace ? rows.filter(row => row.namespace === namespace) : rows;
    }
    // A list that is under way serves everyone who comes meanwhile, even if there is no room to cache it.
    const key = `${session.object.metadata.uid} ${namespace ?? ''}`;
    const pending = this.pending.get(source) ?? new Map<string, Rows>();
    const rows =
      pending.get(key) ??
      this.list(session, new WatchedTable(source, namespace)).finally(() =>
        pending.delete(key),
      );
    this.pending.set(source, pending.set(key, rows));
    return [...(await rows)] as Row[];
  }

  /** Makes sure that changes of these objects are signalled. A new watch signals once, for what changed since the read. */
  signalChanges(
    authorized: AuthorizedCluster,
    type: ResourceType,
    namespace?: string,
  ): void {
    const covers = (watch: Watch): boolean =>
      watch.type === type && !watch.table?.source.selectors?.fieldSelector;
    if (!PARTS.has(type) || this.touch(authorized, namespace, covers)) {
      return;
    }
    const open = [...this.watches].filter(({ table }) => !table);
    if (open.length < this.limits.metadataWatches) {
      const watch = this.add(authorized, type);
      const connect = (): Promise<KubeClient> =>
        this.access.withSession(watch.authorized, async each => each.streams);
      const onChange = (): void => this.tell(watch);
      void watchChanges({ type, connect, onChange }, watch.signal);
    }
  }

  private async list(session: TenantSession, table: Table): Rows {
    const { type } = table.source;
    const { uid } = session.object.metadata;
    const rows = await table.list(session.client);
    const evicted = this.evictionsFor(uid, table);
    if (evicted) {
      // Only a table of all the type's objects signals every change that a watch of their metadata does.
      const coversAll =
        !table.namespace && !table.source.selectors?.fieldSelector;
      const replaced = this.of(uid).filter(
        w => coversAll && !w.table && w.type === type,
      );
      [...evicted, ...replaced].forEach(watch => watch.end());
      void this.cache(session, table);
    } else {
      this.signalChanges(session, type, table.namespace);
    }
    return rows;
  }

  private async cache(session: TenantSession, table: Table): Promise<void> {
    const watch = this.add(session, table.source.type, table);
    await table.watch(session.streams, watch.signal, {
      watchSeconds: this.limits.watchSeconds,
      onChange: () => {
        if (bytesOf(this.watches) > this.limits.tableBytes) {
          throw new Error('the cached tables have outgrown their limit');
        }
        this.tell(watch);
      },
    });
    // The next reader lists again, and learns the cause if it lasts. Until then, a watch of
    // metadata tells the page when the tenant is back.
    if (!watch.signal.aborted) {
      watch.end();
      this.tell(watch);
      this.signalChanges(watch.authorized, watch.type, table.namespace);
    }
  }

  /** The tables that must go for this one to be cached, or undefined if it cannot be. Only tables of one namespace are evicted. */
  private evictionsFor(uid: string, table: Table): Watch[] | undefined {
    const { tablesPerCluster, tables, tableBytes } = this.limits;
    // A table of all namespaces replaces those of single ones.
    const evicted = this.of(uid).filter(
      other => !table.namespace && other.table?.source === table.source,
    );
    const kept = [...this.watches].filter(w => w.table && !evicted.includes(w));
    for (;;) {
      const own = kept.filter(other => other.uid === uid);
      const isClusterFull = own.length >= tablesPerCluster;
      const bytes = bytesOf(kept) + table.bytes;
      if (!isClusterFull && kept.length < tables && bytes <= tableBytes) {
        return evicted;
      }
      const next = (isClusterFull ? own : kept).find(w => w.table?.namespace);
      if (!next) {
        return undefined;
      }
      evicted.push(...kept.splice(kept.indexOf(next), 1));
    }
  }

  private of(uid: string | undefined): Watch[] {
    return [...this.watches].filter(watch => watch.uid === uid);
  }

  /** Finds a matching watch that includes the namespace, and counts it as read. */
  private touch(
    authorized: AuthorizedCluster,
    namespace: string | undefined,
    matches: (watch: Watch) => boolean,
  ): Watch | undefined {
    const watch = this.of(authorized.object.metadata.uid)
      .filter(({ table }) => !table?.namespace || table.namespace === namespace)
      .find(matches);
    if (watch) {
      watch.authorized = authorized;
      watch.idle.refresh();
      this.watches.delete(watch);
      this.watches.add(watch);
    }
    return watch;
  }

  private add(
    authorized: AuthorizedCluster,
    type: ResourceType,
    table?: Table,
  ): Watch {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, this.shutdown]);
    const end = (): void => stop.abort();
    const idle = setTimeout(end, this.limits.idleMs).unref();
    const { uid } = authorized.object.metadata;
    const watch = { uid, authorized, type, table, idle, signal, end };
    stop.signal.addEventListener('abort', () => {
      this.watches.delete(watch);
      clearTimeout(idle);
    });
    this.watches.add(watch);
    return watch;
  }

  private tell({ authorized, type }: Watch): void {
    const part = PARTS.get(type);
    if (part) {
      this.signals.tell(authorized.cluster.name, part);
    }
  }
}
