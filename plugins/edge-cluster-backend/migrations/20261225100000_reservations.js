// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('name_claims', table => {
    table
      .string('owner', 255)
      .notNullable()
      .defaultTo('')
      .comment('Counts against the limit while the host cannot be listed');
  });
  await knex.schema.createTable('reservations', table => {
    table.comment(
      'Clusters that are about to count against a limit. Each row matters for a minute.',
    );
    table.string('id', 36).primary();
    table.string('name', 63).notNullable();
    table.string('host', 63).notNullable();
    table.string('owner', 255).notNullable();
    table
      .bigInteger('reserved_at')
      .notNullable()
      .comment('Milliseconds since 1970');
  });
  await knex.schema.createTable('locks', table => {
    table.comment('A transaction holds a lock by writing its row.');
    table.string('name', 63).primary();
    table.bigInteger('taken_at').notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('locks');
  await knex.schema.dropTable('reservations');
  await knex.schema.alterTable('name_claims', table => {
    table.dropColumn('owner');
  });
};
