import { MIB } from '../kube/TenantAllowance';
import type { TableSource } from '../tenant/readTable';
import { NamedRow, TableCopy } from '../tenant/TableCopy';
import type { Inside } from './TenantAccess';

/** docs/limits.md states these. */
export const LARGE_LIST_LIMITS = {
  // A shorter list is quick to read, and so is never even a moment behind.
  fewestRows: 1_000,
  idleMs: 60_000,
  // So a tenant that hangs is noticed within this time.
  watchSeconds: 10,
  // Each takes one of the tenant's connections for streams.
  perCluster: 3,
  weight: 64 * MIB,
};

type Reader = Pick<Inside, 'object' | 'client' | 'streams'>;

interface Kept<Row extends NamedRow> {
  uid: string;
  copy: TableCopy<Row>;
  idle: NodeJS.Timeout;
  stop: AbortController;
}

function keyOf({ object }: Reader, namespace: string = ''): string {
  return `${object.metadata.uid} ${namespace}`;
}

function weightOfAll(lists: Array<Kept<NamedRow>>): number {
  return lists.reduce((sum, { copy }) => sum + copy.weight, 0);
}

/** Keeps long lists current with a watch while someone reads them, so that no page, sort or change costs a new list. */
export class LargeLists<Row extends NamedRow> {
  private readonly kept = new Map<string, Kept<Row>>();
  private readonly reading = new Map<string, Promise<unknown>>();

  constructor(
    private readonly source: TableSource<unknown, Row>,
    private readonly onChange: (cluster: string) => void,
    private readonly shutdown: AbortSignal,
    private readonly limits: typeof LARGE_LIST_LIMITS = LARGE_LIST_LIMITS,
  ) {}

  async read(reader: Reader, namespace?: string): Promise<Row[]> {
    const key = keyOf(reader, namespace);
    // A list that is under way may turn out long, and then serves everyone who waited.
    if (this.reading.has(key)) {
      await this.reading.get(key);
    }
    const kept = this.kept.get(keyOf(reader)) ?? this.kept.get(key);
    if (kept) {
      kept.idle.refresh();
      const { rows } = kept.copy;
      return namespace ? rows.filter(row => row.namespace === namespace) : rows;
    }
    const reading = this.readAndKeep(reader, namespace);
    this.reading.set(key, reading);
    try {
      return await reading;
    } finally {
      if (this.reading.get(key) === reading) {
        this.reading.delete(key);
      }
    }
  }

  private async readAndKeep(
    reader: Reader,
    namespace?: string,
  ): Promise<Row[]> {
    const copy = await TableCopy.read(reader.client, this.source, namespace);
    const { rows } = copy;
    const key = keyOf(reader, namespace);
    const { uid } = reader.object.metadata;
    const ofCluster = [...this.kept.values()].filter(kept => kept.uid === uid);
    // The whole list serves every namespace.
    const replaced = namespace ? [] : ofCluster;
    if (
      rows.length >= this.limits.fewestRows &&
      !this.kept.has(key) &&
      ofCluster.length - replaced.length < this.limits.perCluster &&
      this.hasRoom(copy.weight - weightOfAll(replaced))
    ) {
      replaced.forEach(kept => kept.stop.abort());
      this.keep(key, copy, reader);
    }
    return rows;
  }

  private keep(key: string, copy: TableCopy<Row>, reader: Reader): void {
    const { uid, name } = reader.object.metadata;
    const stop = new AbortController();
    const idle = setTimeout(() => stop.abort(), this.limits.idleMs).unref();
    const client = reader.streams
      .withSignal(stop.signal)
      .withSignal(this.shutdown);
    this.kept.set(key, { uid, copy, idle, stop });
    copy
      .follow(client, this.limits.watchSeconds, () => {
        if (!this.hasRoom()) {
          throw new Error('the lists have outgrown their room');
        }
        this.onChange(name);
      })
      // The next reader lists again, and is told the cause if it lasts.
      .catch(() => {
        this.kept.delete(key);
        clearTimeout(idle);
        if (!client.signal.aborted) {
          this.onChange(name);
        }
      });
  }

  private hasRoom(more: number = 0): boolean {
    return weightOfAll([...this.kept.values()]) + more <= this.limits.weight;
  }
}
