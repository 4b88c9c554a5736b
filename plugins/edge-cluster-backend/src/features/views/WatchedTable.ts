import type { KubeClient, KubeRequest } from '../../kube/KubeClient';
import type { KubeObject } from '../../kube/objects';
import { readList } from '../../kube/readList';
import { TENANT_LIMITS } from '../../kube/TenantBudget';
import type { WatchEvent } from '../../kube/watchEvents';
import { watchOnce } from '../../kube/watchOnce';
import { estimateBytes } from '../../util/json';
import {
  columnsOf,
  NamedRow,
  rowsOf,
  Table,
  tableRequest,
  TableSource,
} from '../../tenant/readTable';

// One that is behind still has full buffers to read when the server ends it, and must not be resumed.
const GRACE_MS = 2_000;
const MIN_WATCH_MS = 1_000;

/** The rows of a printed list, which a watch can keep current. */
export class WatchedTable<Row extends NamedRow> {
  private readonly byName = new Map<string, Row>();
  private readonly request: KubeRequest;
  private columns?: string[];
  private position = '';
  private bytes = 0;

  private constructor(
    private readonly source: TableSource<unknown, Row>,
    namespace?: string,
  ) {
    this.request = tableRequest(source, { namespace });
  }

  static async read<Row extends NamedRow>(
    client: KubeClient,
    source: TableSource<unknown, Row>,
    namespace?: string,
  ): Promise<WatchedTable<Row>> {
    const copy = new WatchedTable(source, namespace);
    const what = `list of ${source.type.plural}`;
    const rows = await readList(client, {
      what,
      lane: 'views',
      request: copy.request,
      rowsOf: page => {
        copy.position = page.metadata?.resourceVersion ?? '';
        return copy.rowsIn(page, what);
      },
    });
    rows.forEach(row => copy.change(row, true));
    return copy;
  }

  get rows(): Row[] {
    return [...this.byName.values()];
  }

  /** The memory that the rows take, in bytes. */
  get weight(): number {
    return this.bytes;
  }

  /** Applies every change since the list, and rejects as soon as it may have missed one. */
  async follow(
    client: KubeClient,
    watchSeconds: number,
    onChange: () => void,
  ): Promise<never> {
    for (;;) {
      const startedAt = Date.now();
      this.position = await watchOnce(client, {
        request: this.request,
        from: this.position,
        seconds: watchSeconds,
        graceMs: GRACE_MS,
        onEvent: event => {
          this.apply(event);
          onChange();
        },
      });
      if (Date.now() - startedAt < MIN_WATCH_MS) {
        throw new Error('its watch ended at once');
      }
    }
  }

  private apply({ type, object }: WatchEvent<KubeObject>): void {
    this.rowsIn({ ...object }, 'watch event').forEach(row =>
      this.change(row, type !== 'DELETED'),
    );
    const { listRows, listWeight } = TENANT_LIMITS;
    if (this.byName.size > listRows || this.bytes > listWeight) {
      throw new Error('its list has outgrown the limits');
    }
  }

  /** Of a watch's events, only the first names the columns. */
  private rowsIn(table: Table, what: string): Row[] {
    if (table.columnDefinitions) {
      this.columns = columnsOf(table, what);
    }
    return rowsOf(this.source, table, what, this.columns);
  }

  private change(row: Row, exists: boolean): void {
    const key = `${row.namespace} ${row.name}`;
    const before = this.byName.get(key);
    this.bytes +=
      (exists ? estimateBytes(row) : 0) - (before ? estimateBytes(before) : 0);
    if (exists) {
      this.byName.set(key, row);
    } else {
      this.byName.delete(key);
    }
  }
}
