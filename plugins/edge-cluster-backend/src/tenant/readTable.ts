import { z } from 'zod';
import type { KubeClient } from '../kube/KubeClient';
import { resourcePath, ResourceType } from '../kube/objects';

const AS_TABLE = 'application/json;as=Table;v=v1;g=meta.k8s.io';
const TIMEOUT_MS = 30_000;

/** One line of `kubectl get -o wide`: its cells by column name, and the object that it is about. */
export interface TableRow<Item> {
  cell(column: string): string | undefined;
  object: Item;
}

export interface TableSource<Item, Row> {
  type: ResourceType;
  include: 'Metadata' | 'Object';
  /** A tenant's admins control its API server, so its answers are checked like any input. */
  objectSchema: z.ZodType<Item>;
  toRow(row: TableRow<Item>): Row;
}

const EMPTY_CELLS = ['<none>', '<unknown>', ''];

/** Has the API server print the list, as it does for kubectl. The cells then match kubectl's in every version. */
export async function readTable<Item, Row>(
  client: KubeClient,
  source: TableSource<Item, Row>,
  namespace?: string,
): Promise<Row[]> {
  const tableSchema = z.object({
    columnDefinitions: z.array(z.object({ name: z.string() })),
    rows: z
      .array(
        z.object({ cells: z.array(z.unknown()), object: source.objectSchema }),
      )
      .nullable(),
  });
  const request = {
    path: resourcePath(source.type, { namespace }),
    query: { includeObject: source.include },
    accept: AS_TABLE,
  };
  const rows: Row[] = [];
  for await (const page of client
    .withSignal(AbortSignal.timeout(TIMEOUT_MS))
    .pages(request)) {
    const table = tableSchema.safeParse(page);
    if (!table.success) {
      throw new Error(`its list of ${source.type.plural} is malformed`);
    }
    const columns = table.data.columnDefinitions.map(({ name }) => name);
    for (const { cells, object } of table.data.rows ?? []) {
      const cell = (column: string): string | undefined => {
        const text = String(cells[columns.indexOf(column)] ?? '');
        return EMPTY_CELLS.includes(text) ? undefined : text;
      };
      rows.push(source.toRow({ cell, object: object as Item }));
    }
  }
  return rows;
}
