import { LRUCache } from 'lru-cache';
import { MIB } from '../kube/TenantAllowance';
import { weightOf } from '../util/json';

// A shorter list is quick to read, and so is never even a moment behind.
const FEWEST_ROWS = 1_000;
// A watch can go silent without failing.
const TRUSTED_MS = 30_000;
const HEAVIEST = 64 * MIB;

interface Kept<Row> {
  version?: number;
  rows: Promise<Row[]>;
  weight: number;
}

/** Lets readers share a long list, so that paging, sorting and searching do not read it again. */
export class LargeLists<Row> {
  private readonly lists = new LRUCache<string, Kept<Row>>({
    maxSize: HEAVIEST,
    sizeCalculation: ({ weight }) => weight,
    ttl: TRUSTED_MS,
    ttlAutopurge: true,
  });

  /** `version` must differ after any change of the rows. Without one, nothing is shared. */
  async read(
    key: string,
    version: number | undefined,
    readRows: () => Promise<Row[]>,
  ): Promise<Row[]> {
    const known = this.lists.get(key);
    if (known && version !== undefined && known.version === version) {
      return known.rows;
    }
    const reading = { version, rows: readRows(), weight: known?.weight ?? 1 };
    if (known) {
      // One signal sends every reader here at once.
      this.lists.set(key, reading);
    }
    let rows: Row[] = [];
    try {
      rows = await reading.rows;
      return rows;
    } finally {
      this.settle(key, reading, rows);
    }
  }

  private settle(key: string, reading: Kept<Row>, rows: Row[]): void {
    const isSuperseded = (this.lists.peek(key) ?? reading) !== reading;
    if (isSuperseded) {
      return;
    }
    if (rows.length >= FEWEST_ROWS) {
      this.lists.set(key, { ...reading, weight: weightOf(rows) });
    } else {
      this.lists.delete(key);
    }
  }
}
