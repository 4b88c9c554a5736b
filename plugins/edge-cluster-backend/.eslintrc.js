// Imports point down this list, and never between the folders of one line.
const LAYERS = [
  ['app'],
  ['features', 'modules'],
  ['api', 'engine'],
  ['distributions', 'tenant'],
  ['hosts'],
  ['model', 'yaml'],
  ['config'],
  ['kube', 'pki'],
  ['util'],
];
// The same holds among features, which also meet only through their index.ts.
const FEATURES = [
  ['clusters'],
  ['backups', 'deploy', 'nodes', 'urls'],
  ['controlplane'],
  ['access', 'fleet', 'hosts', 'views'],
];
// These are modules of other plugins. They may run in another process, so they use the REST client.
const MODULES = ['catalog', 'kubernetes', 'mcp', 'scaffolder'];

const zone = (target, from, except) => ({
  target: `./src/${target}`,
  from: `./src/${from}`,
  except,
});

function downwards(layers, prefix = '') {
  return layers.flatMap((layer, depth) =>
    layer.flatMap(folder =>
      layers
        .slice(0, depth + 1)
        .flat()
        .filter(other => other !== folder)
        .map(other => zone(prefix + folder, prefix + other)),
    ),
  );
}

const zones = [
  ...downwards(LAYERS),
  ...downwards(FEATURES, 'features/'),
  ...downwards([MODULES], 'modules/'),
  ...LAYERS.flat().map(folder => zone(folder, 'index.ts')),
  ...LAYERS.slice(2)
    .flat()
    .filter(folder => !['util', 'yaml'].includes(folder))
    .map(folder => zone('modules', folder)),
  ...FEATURES.flat().flatMap(feature =>
    [
      'app',
      ...FEATURES.flat()
        .filter(other => other !== feature)
        .map(other => `features/${other}`),
    ].map(importer => zone(importer, `features/${feature}`, ['./index.ts'])),
  ),
];

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  ignorePatterns: ['bundles/**'],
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
