import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';

/** A row of `device_outages`. */
export interface OutagesRow {
  recipient: string;
  revision: string;
  state: string;
}

const TABLE = 'device_outages';

export class OutageStore {
  constructor(private readonly knex: Knex) {}

  list(): Promise<OutagesRow[]> {
    return this.knex(TABLE).select();
  }

  /** Gives the new revision, or undefined if another backend has changed the row since `revision`. */
  async replace(
    recipient: string,
    revision: string | undefined,
    state: string,
  ): Promise<string | undefined> {
    const row = { recipient, revision: randomUUID(), state };
    if (revision) {
      const where = { recipient, revision };
      const count = await this.knex(TABLE).where(where).update(row);
      return count > 0 ? row.revision : undefined;
    }
    await this.knex(TABLE).insert(row).onConflict('recipient').ignore();
    const stored = await this.knex(TABLE).where({ recipient }).first();
    return stored?.revision === row.revision ? row.revision : undefined;
  }

  async remove(recipient: string, revision: string): Promise<void> {
    await this.knex(TABLE).where({ recipient, revision }).delete();
  }
}
