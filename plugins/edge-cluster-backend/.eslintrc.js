// Imports point downwards in this list, and never between folders on one line.
const LAYERS = [
  ['router', 'actions', 'catalog', 'mcp', 'kubernetes'],
  ['service'],
  ['controller'],
  ['helm', 'checks'],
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
      ? LAYERS.flat().filter(other => other !== 'util')
      : LAYERS.slice(0, depth + 1).flat();
    return [...barred, 'plugin.ts', 'features.ts', 'index.ts']
      .filter(other => other !== folder)
      .map(other => ({ target: `./src/${folder}`, from: `./src/${other}` }));
  }),
);

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  rules: {
    'import/no-restricted-paths': ['error', { basePath: __dirname, zones }],
  },
  // The rule passes an import that does not resolve.
  settings: {
    'import/resolver': { node: { extensions: ['.ts', '.js', '.json'] } },
  },
  overrides: [
    {
      files: ['**/*.test.ts', '**/__testUtils__/**'],
      rules: { 'import/no-restricted-paths': 'off' },
    },
  ],
});
