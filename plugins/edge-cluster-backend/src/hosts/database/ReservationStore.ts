import type { Knex } from 'knex';
import { randomUUID } from 'node:crypto';

/** The fields by which the limits count a cluster. */
export interface Place {
  name: string;
  host: string;
  owner: string;
}

interface Reservation extends Place {
  id: string;
  reserved_at: number | string;
}

const TABLE = 'reservations';
// Longer than it takes to write a cluster to a host and see it in every replica's cache.
const LIFE_MS = 60_000;

/** Counts a new cluster against the limits from the check until every backend has seen it. */
export class ReservationStore {
  constructor(private readonly knex: Knex) {}

  /** Gives the reservation's id, unless `check` throws. No two checks run at once, on any backend. */
  reserve(place: Place, check: (reserved: Place[]) => void): Promise<string> {
    return this.knex.transaction(async transaction => {
      await transaction('locks')
        .insert({ name: TABLE, taken_at: Date.now() })
        .onConflict('name')
        .merge();
      await transaction(TABLE)
        .where('reserved_at', '<', Date.now() - LIFE_MS)
        .delete();
      check(await transaction<Reservation>(TABLE));
      const { name, host, owner } = place;
      const id = randomUUID();
      const row = { id, name, host, owner, reserved_at: Date.now() };
      await transaction<Reservation>(TABLE).insert(row);
      return id;
    });
  }

  async release(which: { id: string } | Place): Promise<void> {
    await this.knex<Reservation>(TABLE).where(which).delete();
  }
}
