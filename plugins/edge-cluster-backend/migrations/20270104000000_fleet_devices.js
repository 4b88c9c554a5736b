// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('last_known_nodes', table => {
    table.comment(
      'The nodes of each cluster, as the controller last saw them.',
    );
    table.string('cluster_id', 63).primary();
    table
      .string('uid', 63)
      .notNullable()
      .comment('Of the EdgeCluster that last reached the cluster');
    table.string('revision', 63).notNullable().comment('Changes with state');
    table.text('state').notNullable().comment('JSON with a formatVersion');
  });
  await knex.schema.createTable('device_outages', table => {
    table.comment('The outages that each recipient awaits an all-clear for.');
    table.string('recipient', 255).primary().comment('An entity reference');
    table.string('revision', 63).notNullable().comment('Changes with state');
    table.text('state').notNullable().comment('JSON with a formatVersion');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('device_outages');
  await knex.schema.dropTable('last_known_nodes');
};
