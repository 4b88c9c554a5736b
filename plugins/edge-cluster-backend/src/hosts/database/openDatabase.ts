import {
  DatabaseService,
  resolvePackagePath,
} from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';

export async function openDatabase(database: DatabaseService): Promise<Knex> {
  const knex = await database.getClient();
  if (!database.migrations?.skip) {
    const directory = resolvePackagePath(
      '@edge-cluster/backstage-plugin-edge-cluster-backend',
      'migrations',
    );
    await knex.migrate.latest({ directory });
  }
  return knex;
}
