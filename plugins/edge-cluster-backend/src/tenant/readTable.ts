import { z } from 'zod';
import { ignoreStatus } from '../kube/KubeApiError';
import type { KubeClient } from '../kube/KubeClient';
import { ObjectName, resourcePath, ResourceType } from '../kube/objects';
import { itemsOf, type List, readList } from '../kube/readList';
import type { KubeRequest } from '../kube/transport';
import { clip } from '../util/clip';
import { checked, clipped, listOf } from '../util/untrusted';

const AS_TABLE = 'application/json;as=Table;v=v1;g=meta.k8s.io';
const MAX_COLUMNS = 50;
const MAX_CELL_LENGTH = 256;

/** An answer in the Table format, still unchecked. */
type Table = Record<string, unknown>;

/** One line of `kubectl get -o wide`: its cells by column name, and the object that it is about. */
export interface TableRow<Item> {
  cell(column: string): string | undefined;
  /** Whether the object has ended for good, as a pod that has succeeded or failed. */
  isCompleted: boolean;
  object: Item;
}

export interface TableSource<Item, Row> {
  type: ResourceType;
  selectors?: { labelSelector?: string; fieldSelector?: string };
  include: 'None' | 'Metadata' | 'Object';
  /** A tenant's admins control its API server, so its answers are checked like any input. */
  objectSchema: z.ZodType<Item>;
  toRow(row: TableRow<Item>): Row;
}

/** Infers the type of a source's objects from their schema. */
export function tableSource<Item, Row>(
  source: TableSource<Item, Row>,
): TableSource<Item, Row> {
  return source;
}

export interface NamedRow {
  name: string;
  namespace?: string;
}

/** `readTable`, or a reader with a cache. */
export type ListReader = <Row extends NamedRow>(
  client: KubeClient,
  source: TableSource<unknown, Row>,
  namespace?: string,
) => Promise<Row[]>;

const EMPTY_CELLS = ['<none>', '<unknown>', ''];
const columnsSchema = listOf(
  z.object({ name: clipped() }).transform(({ name }) => name),
  MAX_COLUMNS,
).refine(columns => columns.length > 0);
const rowSchema = z.object({
  cells: z.custom<unknown[]>(Array.isArray),
  conditions: listOf(z.object({ type: clipped() }), 1),
  object: z.unknown().optional(),
});

/** Has the API server print objects, as it does for kubectl. The cells then match kubectl's in every version. */
export class TableReader<Row> {
  readonly request: KubeRequest;
  /** Remembered, since only the first event of a watch names the columns. */
  private columns?: string[];

  constructor(
    private readonly source: TableSource<unknown, Row>,
    target: Partial<ObjectName>,
  ) {
    this.request = {
      path: resourcePath(source.type, target),
      query: { includeObject: source.include, ...source.selectors },
      accept: AS_TABLE,
    };
  }

  list(client: KubeClient): Promise<List<Row>> {
    const what = `list of ${this.source.type.plural}`;
    return readList(client, {
      what,
      lane: 'views',
      request: this.request,
      rowsOf: page => this.rowsOf(page, what),
    });
  }

  rowsOf({ columnDefinitions, rows }: Table, what: string): Row[] {
    if (columnDefinitions || !this.columns) {
      this.columns = checked(columnsSchema, columnDefinitions, what);
    }
    const { columns, source } = this;
    return itemsOf(rows, what).map(row => {
      const { cells, conditions, object } = checked(rowSchema, row, what);
      const cell = (column: string): string | undefined => {
        const value = cells[columns.indexOf(column)];
        const text = typeof value === 'object' ? '' : String(value ?? '');
        return EMPTY_CELLS.includes(text)
          ? undefined
          : clip(text, MAX_CELL_LENGTH);
      };
      return source.toRow({
        cell,
        isCompleted: conditions.some(({ type }) => type === 'Completed'),
        object: checked(source.objectSchema, object, what),
      });
    });
  }
}

export async function readTable<Row>(
  client: KubeClient,
  source: TableSource<unknown, Row>,
  namespace?: string,
): Promise<Row[]> {
  return (await new TableReader(source, { namespace }).list(client)).rows;
}

/** Undefined if there is no object of that name. */
export async function readTableRow<Item, Row>(
  client: KubeClient,
  source: TableSource<Item, Row>,
  name: ObjectName,
): Promise<Row | undefined> {
  const reader = new TableReader(source, name);
  const table = await ignoreStatus(404, client.json<Table>(reader.request));
  const { kind } = source.type;
  const rows = table && itemsOf(table.rows, kind).slice(0, 1);
  return rows && reader.rowsOf({ ...table, rows }, kind)[0];
}
