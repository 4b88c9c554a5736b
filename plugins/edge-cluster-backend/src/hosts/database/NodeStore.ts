import type { Knex } from 'knex';

/** A row of `last_known_nodes`. */
export interface NodesRow {
  cluster_id: string;
  uid: string;
  revision: string;
  state: string;
}

const TABLE = 'last_known_nodes';
// A database limits the parameters of one query.
const IDS_AT_ONCE = 200;

function* inGroups(ids: string[]): Generator<string[]> {
  for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
    yield ids.slice(start, start + IDS_AT_ONCE);
  }
}

export class NodeStore {
  constructor(private readonly knex: Knex) {}

  revisions(): Promise<Array<Pick<NodesRow, 'cluster_id' | 'revision'>>> {
    return this.knex(TABLE).select('cluster_id', 'revision');
  }

  async read(ids: string[]): Promise<NodesRow[]> {
    const rows: NodesRow[] = [];
    for (const some of inGroups(ids)) {
      rows.push(...(await this.knex(TABLE).whereIn('cluster_id', some)));
    }
    return rows;
  }

  async put(row: NodesRow): Promise<void> {
    await this.knex(TABLE).insert(row).onConflict('cluster_id').merge();
  }

  /** Changes nothing if the cluster has since been reached through another object, as after a recovery on another host. */
  async update({ cluster_id, uid, ...rest }: NodesRow): Promise<void> {
    await this.knex(TABLE).where({ cluster_id, uid }).update(rest);
  }

  async remove(ids: string[]): Promise<void> {
    for (const some of inGroups(ids)) {
      await this.knex(TABLE).whereIn('cluster_id', some).delete();
    }
  }
}
