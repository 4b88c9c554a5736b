import type { ResourceType } from '../../kube/objects';
import { MIB } from '../../kube/TenantBudget';
import type { ListReader, NamedRow, TableSource } from '../../tenant/readTable';
import { WatchedTable } from './WatchedTable';
import type { TenantSession } from '../../api/TenantAccess';

/** docs/limits.md states these. */
export const KEPT_LIST_LIMITS = {
  idleMs: 60_000,
  // So a tenant that hangs is noticed within this time.
  watchSeconds: 10,
  // Each takes one of the tenant's connections for streams.
  perCluster: 16,
  lists: 1_000,
  weight: 128 * MIB,
};

type Visit = Pick<TenantSession, 'object' | 'client' | 'streams'>;
type Source<Row> = TableSource<unknown, Row>;

interface List {
  uid: string;
  source: Source<NamedRow>;
  namespace?: string;
  copy: WatchedTable<NamedRow>;
}

interface Kept extends List {
  key: string;
  readAt: number;
  idle: NodeJS.Timeout;
  stop: AbortController;
}

function keyOf(
  { object }: Visit,
  { name }: Source<NamedRow>,
  namespace: string = '',
): string {
  const { host, port } = object.status?.address ?? {};
  return `${object.metadata.uid} ${host}:${port} ${name} ${namespace}`;
}

function weightOfAll(lists: Iterable<Kept>): number {
  let weight = 0;
  for (const { copy } of lists) {
    weight += copy.weight;
  }
  return weight;
}

/** Keeps lists current with a watch while someone reads them, so that no reader, page, sort or change costs a new list. */
export class WatchedListCache {
  private readonly kept = new Map<string, Kept>();
  private readonly reading = new Map<string, Promise<NamedRow[]>>();

  constructor(
    private readonly onChange: (cluster: string, type: ResourceType) => void,
    private readonly shutdown: AbortSignal,
    private readonly limits: typeof KEPT_LIST_LIMITS = KEPT_LIST_LIMITS,
  ) {}

  readerFor(visit: Omit<Visit, 'client'>): ListReader {
    return (client, source, namespace) =>
      this.read({ ...visit, client }, source, namespace);
  }

  async read<Row extends NamedRow>(
    visit: Visit,
    source: Source<Row>,
    namespace?: string,
  ): Promise<Row[]> {
    const key = keyOf(visit, source, namespace);
    const kept = this.kept.get(keyOf(visit, source)) ?? this.kept.get(key);
    if (kept) {
      kept.idle.refresh();
      kept.readAt = performance.now();
      const rows = kept.copy.rows as Row[];
      return namespace ? rows.filter(row => row.namespace === namespace) : rows;
    }
    // A list that is under way serves everyone who comes meanwhile, even if there is no room to keep it.
    const reading =
      this.reading.get(key) ??
      this.readAndKeep(visit, source, namespace).finally(() =>
        this.reading.delete(key),
      );
    this.reading.set(key, reading);
    return [...(await reading)] as Row[];
  }

  private async readAndKeep(
    visit: Visit,
    source: Source<NamedRow>,
    namespace?: string,
  ): Promise<NamedRow[]> {
    const copy = await WatchedTable.read(visit.client, source, namespace);
    const { rows } = copy;
    const list = { uid: visit.object.metadata.uid, source, namespace, copy };
    const leaving = this.quotaSizingOf(list);
    if (leaving) {
      leaving.forEach(kept => this.drop(kept));
      this.keep(keyOf(visit, source, namespace), list, visit);
    }
    return rows;
  }

  /** The lists that must go for this one to be kept. Only those of one namespace give way, least recently read first. */
  private quotaSizingOf({
    uid,
    source,
    namespace,
    copy,
  }: List): Kept[] | undefined {
    const { perCluster, lists, weight } = this.limits;
    const all = [...this.kept.values()].sort((a, b) => a.readAt - b.readAt);
    // The whole list serves every namespace.
    const staying = all.filter(
      kept => namespace || kept.uid !== uid || kept.source !== source,
    );
    for (;;) {
      const isClusterFull =
        staying.filter(kept => kept.uid === uid).length >= perCluster;
      if (
        !isClusterFull &&
        staying.length < lists &&
        weightOfAll(staying) + copy.weight <= weight
      ) {
        const stays = new Set(staying);
        return all.filter(kept => !stays.has(kept));
      }
      const next = staying.findIndex(
        kept => kept.namespace && (!isClusterFull || kept.uid === uid),
      );
      if (next < 0) {
        return undefined;
      }
      staying.splice(next, 1);
    }
  }

  private keep(key: string, list: List, visit: Visit): void {
    const { source, copy } = list;
    const { name } = visit.object.metadata;
    const kept: Kept = {
      ...list,
      key,
      readAt: performance.now(),
      idle: setTimeout(() => this.drop(kept), this.limits.idleMs).unref(),
      stop: new AbortController(),
    };
    const client = visit.streams
      .withSignal(kept.stop.signal)
      .withSignal(this.shutdown);
    this.kept.set(key, kept);
    copy
      .follow(client, this.limits.watchSeconds, () => {
        if (weightOfAll(this.kept.values()) > this.limits.weight) {
          throw new Error('the lists have outgrown their room');
        }
        this.onChange(name, source.type);
      })
      // The next reader lists again, and is told the cause if it lasts.
      .catch(() => {
        if (!kept.stop.signal.aborted && !this.shutdown.aborted) {
          this.drop(kept);
          this.onChange(name, source.type);
        }
      });
  }

  private drop({ key, idle, stop }: Kept): void {
    this.kept.delete(key);
    clearTimeout(idle);
    stop.abort();
  }
}
