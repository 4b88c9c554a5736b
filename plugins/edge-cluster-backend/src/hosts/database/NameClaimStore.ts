import type { Knex } from 'knex';

/** A row of `name_claims`. */
export interface NameClaim {
  name: string;
  host: string;
  /** Empty until the object exists. */
  uid: string;
  owner: string;
  claimed_at: number;
}

const TABLE = 'name_claims';

/** PostgreSQL's driver gives a big integer as text. */
function fromRow(row: NameClaim): NameClaim {
  return { ...row, claimed_at: Number(row.claimed_at) };
}

/** Each write names the whole row that it expects, so that two backends cannot both win. */
export class NameClaimStore {
  constructor(private readonly knex: Knex) {}

  async get(name: string): Promise<NameClaim | undefined> {
    const row = await this.knex<NameClaim>(TABLE).where({ name }).first();
    return row && fromRow(row);
  }

  async listOn(host: string): Promise<NameClaim[]> {
    return (await this.knex<NameClaim>(TABLE).where({ host })).map(fromRow);
  }

  async insertIfFree(claim: NameClaim): Promise<void> {
    await this.knex<NameClaim>(TABLE).insert(claim).onConflict('name').ignore();
  }

  async replace(expected: NameClaim, claim: NameClaim): Promise<void> {
    await this.knex<NameClaim>(TABLE).where(expected).update(claim);
  }

  async remove(expected: Partial<NameClaim> & { name: string }): Promise<void> {
    await this.knex<NameClaim>(TABLE).where(expected).delete();
  }
}
