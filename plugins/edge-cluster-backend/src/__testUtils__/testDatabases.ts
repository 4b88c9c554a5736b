import { TestDatabaseId, TestDatabases } from '@backstage/backend-test-utils';
import type { Knex } from 'knex';

export const DATABASES: TestDatabaseId[] = ['SQLITE_3', 'POSTGRES_18'];

const databases = TestDatabases.create({ ids: DATABASES, disableDocker: true });

/** An empty database, which goes with the test file. */
export function newDatabase(id: TestDatabaseId): Promise<Knex> {
  if (!databases.supports(id)) {
    throw new Error(`There is no ${id}. Run ./dev test unit, which starts it.`);
  }
  return databases.init(id);
}
