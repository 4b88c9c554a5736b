import { z } from 'zod';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient, KubeRequest } from '../kube/KubeClient';
import { ObjectName, resourcePath, ResourceType } from '../kube/objects';
import { itemsOf, readList } from '../kube/readList';
import { clip } from '../util/clip';
import { checked, clipped, listOf } from '../util/untrusted';

const AS_TABLE = 'application/json;as=Table;v=v1;g=meta.k8s.io';
const MAX_COLUMNS = 50;
const MAX_CELL_LENGTH = 256;

/** An answer in the Table format, still unchecked. */
export type Table = Record<string, unknown>;

/** One line of `kubectl get -o wide`: its cells by column name, and the object that it is about. */
export interface TableRow<Item> {
  cell(column: string): string | undefined;
  object: Item;
}

export interface TableSource<Item, Row> {
  /** Tells it from other sources of the same type. */
  name: string;
  type: ResourceType;
  selectors?: { labelSelector?: string; fieldSelector?: string };
  include: 'None' | 'Metadata' | 'Object';
  /** A tenant's admins control its API server, so its answers are checked like any input. */
  objectSchema: z.ZodType<Item>;
  toRow(row: TableRow<Item>): Row;
}

/** Infers the type of its objects from their schema. */
export function tableSource<Item, Row>(
  source: TableSource<Item, Row>,
): TableSource<Item, Row> {
  return source;
}

export interface NamedRow {
  name: string;
  namespace?: string;
}

/** `readTable`, or one that keeps what it has read. */
export type ListReader = <Row extends NamedRow>(
  client: KubeClient,
  source: TableSource<unknown, Row>,
  namespace?: string,
) => Promise<Row[]>;

const EMPTY_CELLS = ['<none>', '<unknown>', ''];
const columnsSchema = listOf(z.object({ name: clipped() }), MAX_COLUMNS).refine(
  columns => columns.length > 0,
);

export function columnsOf(table: Table, what: string): string[] {
  return checked(columnsSchema, table.columnDefinitions, what).map(
    ({ name }) => name,
  );
}

export function rowsOf<Item, Row>(
  source: TableSource<Item, Row>,
  table: Table,
  what: string,
  columns: string[] = columnsOf(table, what),
): Row[] {
  const rowSchema = z.object({
    cells: z.custom<unknown[]>(Array.isArray),
    object: source.objectSchema,
  });
  return itemsOf(table.rows, what).map(row => {
    const { cells, object } = checked(rowSchema, row, what);
    const cell = (column: string): string | undefined => {
      const value = cells[columns.indexOf(column)];
      const text = typeof value === 'object' ? '' : String(value ?? '');
      return EMPTY_CELLS.includes(text)
        ? undefined
        : clip(text, MAX_CELL_LENGTH);
    };
    return source.toRow({ cell, object: object as Item });
  });
}

export function tableRequest(
  { type, include, selectors }: TableSource<unknown, unknown>,
  target: Partial<ObjectName>,
): KubeRequest {
  return {
    path: resourcePath(type, target),
    query: { includeObject: include, ...selectors },
    accept: AS_TABLE,
  };
}

/** Has the API server print the list, as it does for kubectl. The cells then match kubectl's in every version. */
export function readTable<Item, Row>(
  client: KubeClient,
  source: TableSource<Item, Row>,
  namespace?: string,
): Promise<Row[]> {
  const what = `list of ${source.type.plural}`;
  return readList(client, {
    what,
    lane: 'views',
    request: tableRequest(source, { namespace }),
    rowsOf: page => rowsOf(source, page, what),
  });
}

/** The same for one object. Undefined if there is none of that name. */
export async function readTableRow<Item, Row>(
  client: KubeClient,
  source: TableSource<Item, Row>,
  name: ObjectName,
): Promise<Row | undefined> {
  const table = await ignoreStatus(
    404,
    client.json<Table>(tableRequest(source, name)),
  );
  const what = source.type.kind;
  return (
    table &&
    rowsOf(
      source,
      { ...table, rows: itemsOf(table.rows, what).slice(0, 1) },
      what,
    )[0]
  );
}
