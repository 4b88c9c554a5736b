// Imports point downwards in this list, and never between folders on one line.
const LAYERS = [
  ['router', 'actions', 'catalog', 'mcp', 'kubernetes'],
  ['service'],
  ['controller'],
  ['helm'],
  ['distributions', 'tenant'],
  ['hosts', 'backups'],
  ['model', 'database', 'manifests', 'permissions'],
  ['presets'],
  ['config'],
  ['kube', 'pki'],
  ['util'],
];
// Modules of other plugins, which may run in another process, so they use the REST client.
const MODULES = ['actions', 'catalog', 'mcp', 'kubernetes'];

const zones = LAYERS.flatMap((layer, depth) =>
  layer.flatMap(folder => {
    const barred = MODULES.includes(folder)
      ? LAYERS.flat().filter(other => !['model', 'util'].includes(other))
      : LAYERS.slice(0, depth + 1).flat();
    return barred
      .filter(other => other !== folder)
      .map(other => ({ target: `./src/${folder}`, from: `./src/${other}` }));
  }),
);

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  rules: {
    'import/no-restricted-paths': ['error', { basePath: __dirname, zones }],
  },
});
