import type { ResourceType } from '../kube/objects';
import { MIB } from '../kube/TenantAllowance';
import type { ListReader, NamedRow, TableSource } from '../tenant/readTable';
import { TableCopy } from '../tenant/TableCopy';
import type { Inside } from './TenantAccess';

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

type Visit = Pick<Inside, 'object' | 'client' | 'streams'>;
type Source<Row> = TableSource<unknown, Row>;

interface Kept {
  uid: string;
  source: Source<NamedRow>;
  copy: TableCopy<NamedRow>;
  idle: NodeJS.Timeout;
  stop: AbortController;
}

function keyOf(
  { object }: Visit,
  { name }: Source<NamedRow>,
  namespace: string = '',
): string {
  return `${object.metadata.uid} ${name} ${namespace}`;
}

function weightOfAll(lists: Iterable<Kept>): number {
  let weight = 0;
  for (const { copy } of lists) {
    weight += copy.weight;
  }
  return weight;
}

/** Keeps lists current with a watch while someone reads them, so that no reader, page, sort or change costs a new list. */
export class KeptLists {
  private readonly kept = new Map<string, Kept>();
  private readonly reading = new Map<string, Promise<unknown>>();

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
    // A list that is under way serves everyone who waited, if there is room to keep it.
    if (this.reading.has(key)) {
      await this.reading.get(key);
    }
    const kept = this.kept.get(keyOf(visit, source)) ?? this.kept.get(key);
    if (kept) {
      kept.idle.refresh();
      const rows = kept.copy.rows as Row[];
      return namespace ? rows.filter(row => row.namespace === namespace) : rows;
    }
    const reading = this.readAndKeep(visit, source, namespace);
    this.reading.set(key, reading);
    try {
      return await reading;
    } finally {
      if (this.reading.get(key) === reading) {
        this.reading.delete(key);
      }
    }
  }

  private async readAndKeep<Row extends NamedRow>(
    visit: Visit,
    source: Source<Row>,
    namespace?: string,
  ): Promise<Row[]> {
    const copy = await TableCopy.read(visit.client, source, namespace);
    const { rows } = copy;
    const key = keyOf(visit, source, namespace);
    const { uid } = visit.object.metadata;
    const ofCluster = [...this.kept.values()].filter(kept => kept.uid === uid);
    // The whole list serves every namespace.
    const replaced = namespace
      ? []
      : ofCluster.filter(kept => kept.source === source);
    if (
      !this.kept.has(key) &&
      ofCluster.length - replaced.length < this.limits.perCluster &&
      this.kept.size - replaced.length < this.limits.lists &&
      this.hasRoom(copy.weight - weightOfAll(replaced))
    ) {
      replaced.forEach(kept => kept.stop.abort());
      this.keep(key, source, copy, visit);
    }
    return rows;
  }

  private keep(
    key: string,
    source: Source<NamedRow>,
    copy: TableCopy<NamedRow>,
    visit: Visit,
  ): void {
    const { uid, name } = visit.object.metadata;
    const stop = new AbortController();
    const idle = setTimeout(() => stop.abort(), this.limits.idleMs).unref();
    const client = visit.streams
      .withSignal(stop.signal)
      .withSignal(this.shutdown);
    this.kept.set(key, { uid, source, copy, idle, stop });
    copy
      .follow(client, this.limits.watchSeconds, () => {
        if (!this.hasRoom()) {
          throw new Error('the lists have outgrown their room');
        }
        this.onChange(name, source.type);
      })
      // The next reader lists again, and is told the cause if it lasts.
      .catch(() => {
        this.kept.delete(key);
        clearTimeout(idle);
        if (!client.signal.aborted) {
          this.onChange(name, source.type);
        }
      });
  }

  private hasRoom(more: number = 0): boolean {
    return weightOfAll(this.kept.values()) + more <= this.limits.weight;
  }
}
