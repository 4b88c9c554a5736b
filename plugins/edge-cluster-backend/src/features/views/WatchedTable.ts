import type { KubeClient } from '../../kube/KubeClient';
import { Reflector } from '../../kube/Reflector';
import { TENANT_LIMITS } from '../../kube/TenantBudget';
import {
  type NamedRow,
  type TableSource,
  TableReader,
} from '../../tenant/readTable';
import { estimateBytes } from '../../util/json';

// A watch that is behind still has full buffers to read when the server ends it, and must not be resumed.
const GRACE_MS = 2_000;

/** The rows of a printed list, which a watch can keep current. */
export class WatchedTable<Row extends NamedRow> {
  /** The memory that the rows take. */
  bytes = 0;
  private readonly byName = new Map<string, Row>();
  private readonly reader: TableReader<Row>;
  private listedVersion?: string;

  constructor(
    readonly source: TableSource<unknown, Row>,
    readonly namespace?: string,
  ) {
    this.reader = new TableReader(source, { namespace });
  }

  get rows(): Row[] {
    return [...this.byName.values()];
  }

  async list(client: KubeClient): Promise<Row[]> {
    const { rows, resourceVersion } = await this.reader.list(client);
    this.listedVersion = resourceVersion;
    rows.forEach(row => this.change(row, true));
    return this.rows;
  }

  /** Applies every change since the list. Ends as soon as it may have missed one, or when `signal` aborts. */
  watch(
    client: KubeClient,
    signal: AbortSignal,
    { watchSeconds, onChange }: { watchSeconds: number; onChange(): void },
  ): Promise<void> {
    const lost = new AbortController();
    return new Reflector({
      connect: async () => client,
      list: async () => this.listedVersion ?? '',
      request: this.reader.request,
      watchSeconds,
      graceMs: GRACE_MS,
      bucket: 'viewWatches',
      onEvent: ({ type, object }) => {
        for (const row of this.reader.rowsOf({ ...object }, 'watch event')) {
          this.change(row, type !== 'DELETED');
        }
        const { listRows, keptBytes } = TENANT_LIMITS;
        if (this.byName.size > listRows || this.bytes > keptBytes) {
          throw new Error('its list has outgrown the limits');
        }
        onChange();
      },
      onFailure: () => lost.abort(),
      onEarlyEnd: () => lost.abort(),
    }).run(AbortSignal.any([signal, lost.signal]));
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
