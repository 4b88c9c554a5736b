import { spawnSync } from 'node:child_process';
import { inRepo } from './manual/__testUtils__/repository';

it("has ESLint refuse an import that goes up, sideways or past a feature's index, and no other", () => {
  const wrong = [
    '../../app/plugin',
    '../../modules/catalog',
    '../clusters',
    '../deploy',
    '../controlplane/identityStep',
  ];
  const imports = [
    ...wrong,
    '../controlplane',
    '../../engine/Step',
    '../../kube/objects',
  ];

  const { stdout } = spawnSync(
    inRepo('node_modules/.bin/eslint'),
    [
      '--format=json',
      '--stdin',
      '--stdin-filename=src/features/nodes/sample.ts',
    ],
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
  expect([...new Set(refused)]).toEqual(wrong);
});
