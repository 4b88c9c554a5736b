// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('name_claims', table => {
    table.comment(
      'Which host has each cluster name. Rebuilt from the hosts if lost.',
    );
    table.string('name', 63).primary();
    table.string('host', 63).notNullable();
    table
      .string('uid', 64)
      .notNullable()
      .comment("The object's UID; empty while it is being made");
    table
      .bigInteger('claimed_at')
      .notNullable()
      .comment('Milliseconds since 1970');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('name_claims');
};
