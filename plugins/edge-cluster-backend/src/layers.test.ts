import { spawnSync } from 'node:child_process';
import { inRepo } from './manual/__testUtils__/repository';

it('has ESLint refuse an import that goes up or sideways, and no other', () => {
  const imports = [
    '../service/Caller',
    '../distributions/planOf',
    '../plugin',
    '../kube/objects',
  ];

  const { stdout } = spawnSync(
    inRepo('node_modules/.bin/eslint'),
    ['--format=json', '--stdin', '--stdin-filename=src/tenant/sample.ts'],
    {
      cwd: inRepo('plugins/edge-cluster-backend'),
      input: imports.map(path => `import '${path}';\n`).join(''),
      encoding: 'utf8',
      timeout: 120_000,
    },
  );

  const refused = JSON.parse(stdout)[0]
    .messages.filter(({ ruleId }) => ruleId === 'import/no-restricted-paths')
    .map(({ line }) => imports[line - 1]);
  expect(refused).toEqual(imports.slice(0, 3));
});
