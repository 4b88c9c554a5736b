import {
  invalidField,
  type ListQuery,
  type Page,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { parseJson } from '../util/json';
import { topK } from '../util/topK';

type SortValue = string | number | boolean | undefined;

/** How rows of one kind are sorted and searched. */
export interface Listing<Row> {
  /** Unique among the rows. Breaks ties, and is the order without a sort. */
  key(row: Row): string;
  /** The fields that `sort` may name. `q` searches the text fields except `createdAt`. */
  fields: Record<string, (row: Row) => SortValue>;
  /** The order when the query gives none, such as `-createdAt`. */
  defaultSort?: string;
  /** More text for `q` to search. */
  alsoSearch?(row: Row): string[];
}

export function fieldsOf<Row>(
  ...names: Array<keyof Row & string>
): Listing<Row>['fields'] {
  return Object.fromEntries(
    names.map(name => [name, (row: Row) => row[name] as SortValue]),
  );
}

const DEFAULT_LIMIT = 100;
const positionSchema = z.tuple([z.union([z.string(), z.number()]), z.string()]);
const cursorSchema = z.strictObject({
  sort: z.string(),
  after: positionSchema,
});
type Position = z.infer<typeof positionSchema>;

// Puts worker-2 before worker-10.
const collator = new Intl.Collator('en', { numeric: true });

function compareValues(a: string | number, b: string | number): number {
  if (typeof a === 'number' && typeof b === 'number') {
    return a - b;
  }
  if (a === b) {
    return 0;
  }
  // The collator calls "01" and "1" equal.
  return (
    collator.compare(String(a), String(b)) || Number(a > b) - Number(a < b)
  );
}

function readCursor(cursor: string, sort: string): Position {
  const parsed = cursorSchema.safeParse(
    parseJson(Buffer.from(cursor, 'base64url').toString()),
  );
  if (parsed.data?.sort !== sort) {
    throw invalidField(
      'query',
      'cursor',
      'must be the nextCursor of a page with the same sort',
    );
  }
  return parsed.data.after;
}

function matcher<Row>(listing: Listing<Row>, q: string): (row: Row) => boolean {
  const text = q.toLowerCase();
  const readers = Object.entries(listing.fields).flatMap(([name, read]) =>
    name === 'createdAt' ? [] : [read],
  );
  const hasText = (value: SortValue): boolean =>
    typeof value === 'string' && value.toLowerCase().includes(text);
  return row =>
    readers.some(read => hasText(read(row))) ||
    Boolean(listing.alsoSearch?.(row).some(hasText));
}

/**
 * Checks the query, and returns a function that cuts its page from all the rows.
 * A cursor names the last row seen, so rows that come and go never shift the rest.
 */
export function pager<Row>(
  listing: Listing<Row>,
  query: ListQuery,
): (rows: Row[]) => Page<Row> {
  const {
    limit = DEFAULT_LIMIT,
    cursor,
    sort = listing.defaultSort ?? '',
    q,
  } = query;
  const field = sort.replace(/^-/, '');
  if (sort && !Object.hasOwn(listing.fields, field)) {
    const fields = Object.keys(listing.fields).join(', ');
    throw invalidField('query', 'sort', `must be one of ${fields}`);
  }
  const after = cursor ? readCursor(cursor, sort) : undefined;
  const direction = sort.startsWith('-') ? -1 : 1;
  const compare = (a: Position, b: Position): number =>
    direction * (compareValues(a[0], b[0]) || compareValues(a[1], b[1]));
  const positionOf = (row: Row): Position => {
    const value = sort ? listing.fields[field](row) ?? '' : '';
    const sortable = typeof value === 'boolean' ? Number(value) : value;
    return [sortable, listing.key(row)];
  };

  return rows => {
    const matching = q ? rows.filter(matcher(listing, q)) : rows;
    const remaining = topK(
      matching
        .map(row => ({ row, position: positionOf(row) }))
        .filter(({ position }) => !after || compare(position, after) > 0),
      limit + 1,
      (a, b) => compare(a.position, b.position),
    );
    const next = { sort, after: remaining[limit - 1]?.position };
    const nextCursor = Buffer.from(JSON.stringify(next)).toString('base64url');
    return {
      items: remaining.slice(0, limit).map(({ row }) => row),
      totalItems: matching.length,
      pageInfo: remaining.length > limit ? { nextCursor } : {},
    };
  };
}
