import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DATABASES, newDatabase } from '../../__testUtils__/testDatabases';
import { NameClaimStore } from './NameClaimStore';
import { openDatabase } from './openDatabase';
import { ReservationStore } from './ReservationStore';

// Dumps of what the first release stored. Never change them: every later release must open them.
describe.each(DATABASES)("the first release's database on %s", database => {
  it('opens with its claims, and takes new rows', async () => {
    const knex = await newDatabase(database);
    const file = `first-release.${database.split('_')[0].toLowerCase()}.sql`;
    const dump = readFileSync(join(__dirname, '__fixtures__', file), 'utf8');
    for (const statement of dump.split(/;$/m).filter(text => text.trim())) {
      await knex.raw(statement);
    }

    await openDatabase({ getClient: async () => knex });

    const claims = new NameClaimStore(knex);
    const claim = {
      name: 'store-042',
      host: 'north',
      uid: '0b7e4c1a-52d3-4f6e-9a18-3c5d7e9f1b20',
      owner: 'group:default/retail',
      claimed_at: Date.UTC(2026, 11, 29),
    };
    expect(await claims.listOn('north')).toEqual([claim]);
    await claims.insertIfFree({ ...claim, host: 'south' });
    expect(await claims.get('store-042')).toEqual(claim);
    const reservations = new ReservationStore(knex);
    await reservations.reserve({ ...claim, name: 'first' }, () => {});
    await reservations.reserve({ ...claim, name: 'second' }, reserved =>
      expect(reserved).toMatchObject([{ name: 'first' }]),
    );
  });
});
