import { z } from 'zod';
import { estimateBytes } from '../util/json';
import { deadline } from '../util/timing';
import { checked } from '../util/untrusted';
import type { KubeClient, KubeRequest } from './KubeClient';
import { AnswerTooLargeError, MIB, TENANT_LIMITS } from './TenantBudget';

// The next is tried when a page is too large. Five of the largest Secrets fit in one answer.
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
  heaviest?: number;
}

/** The items or the rows of a page, each still unchecked. Go writes none as null. */
export function itemsOf(items: unknown, what: string): unknown[] {
  if (items !== null && !Array.isArray(items)) {
    throw new Error(`its ${what} is malformed`);
  }
  return items ?? [];
}

async function* pages(
  client: KubeClient,
  { what, request }: ListReading<unknown>,
): AsyncGenerator<{ page: Page; bytes: number }> {
  const limits = [...PAGE_SIZES];
  let next: string | undefined;
  for (let count = 0; count < MAX_PAGES; count++) {
    const query = { ...request.query, limit: limits[0], continue: next };
    const answer = await client
      .text({ ...request, query })
      .then(text => ({
        page: checked(pageSchema, client.parse(text), what),
        bytes: text.length,
      }))
      .catch(error => {
        limits.shift();
        if (error instanceof AnswerTooLargeError && limits.length > 0) {
          return undefined;
        }
        throw error;
      });
    if (answer) {
      yield answer;
      next = answer.page.metadata?.continue;
      if (!next) {
        return;
      }
    }
  }
  throw new Error(`its ${what} has more than ${MAX_PAGES} pages`);
}

/** Reads every page of a list. A tenant's is bounded in time, in what is read and in what is kept. */
export async function readList<Row>(
  server: KubeClient,
  reading: ListReading<Row>,
): Promise<Row[]> {
  const { listMs, listBytes, listRows, listWeight } = TENANT_LIMITS;
  const { what, rowsOf, lane = 'lists', heaviest = listWeight } = reading;
  const { allowance } = server.transport;
  const rows: Row[] = [];
  if (!allowance) {
    for await (const { page } of pages(server, reading)) {
      rowsOf(page).forEach(row => rows.push(row));
    }
    return rows;
  }

  const client = server.withSignal(
    deadline(listMs, `its ${what} did not end within ${listMs / 1000} s`),
  );
  let [read, weight] = [0, 0];
  const keep = (row: Row): void => {
    weight += estimateBytes(row);
    if (rows.push(row) > listRows) {
      throw new Error(`its ${what} has more than ${listRows} rows`);
    }
    if (weight > heaviest) {
      throw new Error(`its ${what} takes more than ${heaviest / MIB} MiB`);
    }
  };
  return client.inTurn(lane, async () => {
    for await (const { page, bytes } of pages(client, reading)) {
      read += bytes;
      if (read > listBytes) {
        throw new Error(`its ${what} is longer than ${listBytes / MIB} MiB`);
      }
      allowance.timed(() => rowsOf(page).forEach(keep));
      if (page.metadata?.continue) {
        await allowance.processor.settle(client.signal);
      }
    }
    return rows;
  });
}
