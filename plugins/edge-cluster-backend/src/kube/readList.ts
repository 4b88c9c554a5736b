import { z } from 'zod';
import { estimateBytes } from '../util/json';
import { deadline } from '../util/timing';
import { MIB } from '../util/units';
import { checked } from '../util/untrusted';
import type { KubeClient } from './KubeClient';
import { AnswerTooLargeError, TENANT_LIMITS } from './TenantBudget';
import type { KubeRequest } from './transport';

// The next size is tried when a page is too large. Five of the largest Secrets fit in one answer.
const PAGE_SIZES = [500, 50, 5];
const MAX_PAGES = 1_000;

const pageSchema = z.looseObject({
  metadata: z
    .object({
      continue: z.string().max(8192).optional(),
      resourceVersion: z.string().max(128).optional(),
    })
    .optional(),
});
type Page = z.infer<typeof pageSchema>;

export interface ListReading<Row> {
  /** Such as "list of pods". */
  what: string;
  request: KubeRequest;
  /** What is to be kept of a page. */
  rowsOf(page: Page): Row[];
  lane?: 'views' | 'lists';
  /** The memory that a tenant's rows may take, in bytes. */
  maxBytes?: number;
}

export interface List<Row> {
  rows: Row[];
  resourceVersion?: string;
}

/** The unchecked items or rows of a page. Go writes an empty list as null. */
export function itemsOf(items: unknown, what: string): unknown[] {
  if (items !== null && !Array.isArray(items)) {
    throw new Error(`its ${what} is malformed`);
  }
  return items ?? [];
}

/** Reads every page of a list. For a tenant, the time, the bytes read and the rows kept are bounded. */
export async function readList<Row>(
  server: KubeClient,
  reading: ListReading<Row>,
): Promise<List<Row>> {
  const { listMs, listBytes, listRows, keptBytes } = TENANT_LIMITS;
  const { what, rowsOf, lane = 'lists', maxBytes = keptBytes } = reading;
  const { budget } = server;
  if (!budget) {
    return readPages(server, reading, rowsOf);
  }
  const client = server.withSignal(
    deadline(listMs, `its ${what} did not end within ${listMs / 1000} s`),
  );
  let [read, kept, count] = [0, 0, 0];
  const bounded = (row: Row): Row => {
    kept += estimateBytes(row);
    if (++count > listRows) {
      throw new Error(`its ${what} has more than ${listRows} rows`);
    }
    if (kept > maxBytes) {
      throw new Error(`its ${what} takes more than ${maxBytes / MIB} MiB`);
    }
    return row;
  };
  return client.inTurn(lane, () =>
    readPages(client, reading, (page, bytes) => {
      read += bytes;
      if (read > listBytes) {
        throw new Error(`its ${what} is longer than ${listBytes / MIB} MiB`);
      }
      return budget.timed(() => rowsOf(page).map(bounded));
    }),
  );
}

async function readPages<Row>(
  client: KubeClient,
  { what, request }: ListReading<Row>,
  rowsOf: (page: Page, bytes: number) => Row[],
): Promise<List<Row>> {
  const limits = [...PAGE_SIZES];
  const rows: Row[] = [];
  let next: string | undefined;
  for (let count = 0; count < MAX_PAGES; count++) {
    const query = { ...request.query, limit: limits[0], continue: next };
    try {
      const text = await client.text({ ...request, query });
      const page = checked(pageSchema, client.parse(text), what);
      rowsOf(page, text.length).forEach(row => rows.push(row));
      next = page.metadata?.continue;
      if (!next) {
        return { rows, resourceVersion: page.metadata?.resourceVersion };
      }
      await client.budget?.processor.settle(client.signal);
    } catch (error) {
      limits.shift();
      if (!(error instanceof AnswerTooLargeError) || limits.length === 0) {
        throw error;
      }
    }
  }
  throw new Error(`its ${what} has more than ${MAX_PAGES} pages`);
}
