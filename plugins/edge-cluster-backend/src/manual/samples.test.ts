import { checkSample } from './__testUtils__/checkSample';
import { ConfigCheck, loadConfigCheck } from './__testUtils__/configCheck';
import { codeBlocks } from './__testUtils__/markdown';
import { PAGES, readRepoFile } from './__testUtils__/repository';

const SAMPLES = PAGES.flatMap(page =>
  codeBlocks(readRepoFile(page)).map(block => ({ page, ...block })),
);

let checkConfig: ConfigCheck;

beforeAll(async () => {
  checkConfig = await loadConfigCheck();
}, 120_000);

it.each(SAMPLES)('accepts the sample at $page:$line', async sample => {
  await expect(checkSample(sample, checkConfig)).resolves.toBeUndefined();
});

it('finds every kind of fenced block', () => {
  const page = [
    ...['```yaml', 'a: 1', '```', '1. Then:', ''],
    ...['   ~~~ json title', '   {', '    }', '   ~~~'],
    ...['````', '```', '````', '> ```yaml', '> open: true', ''],
  ].join('\n');

  expect(codeBlocks(page)).toEqual([
    { language: 'yaml', text: 'a: 1\n', line: 1 },
    { language: 'json', text: '{\n }\n', line: 6 },
    { language: '', text: '```\n', line: 10 },
    { language: 'yaml', text: 'open: true\n', line: 13 },
  ]);
});

const step = (action: string, input: string) =>
  `steps: [{ id: first, action: '${action}', input: ${input} }]`;
const OBJECT = 'kind: EdgeCluster\nmetadata: { name: a, namespace: b }';

it.each([
  ['', 'edgeCluster: {}', 'No check knows the language ""'],
  ['yml', 'edgeCluster: {}', 'No check knows the language "yml"'],
  ['yaml', 'edgeClusters: {}', 'with the keys [edgeClusters]'],
  ['yaml', 'jobs: {}\n---\n- a list', 'with the keys []'],
  ['json', '{"Rules": [], "name": "a"}', 'with the keys [Rules,name]'],
  ['json', '{"name": "a",}', 'JSON'],
  ['yaml', 'name: a\nname: b', 'Map keys must be unique'],

  ['yaml', 'edgeCluster: { admin: [] }', 'additionalProperty=admin'],
  ['yaml', 'edgeCluster: { defaultHost: lab }', 'must name one of the hosts'],
  ['yaml', 'edgeCluster: { hosts: { default: {} } }', 'needs exactly one of'],
  ['yaml', 'backend: { actions: { sources: [] } }', 'Property=sources'],

  ['yaml', 'servers: 2', 'servers: must be 1 or 3'],
  ['json', '{"workers": {"min": 1}}', 'workers.min: is not a known field'],
  ['yaml', `${OBJECT}\napiVersion: v1\nspec: { owner: a }`, 'apiVersion: '],
  ['yaml', `${OBJECT}\nspec: { owner: a, ttl: 8h }`, 'spec.ttl: is not a'],
  ['yaml', 'metadata: { annotations: { cluster: a } }', 'cluster: is required'],
  [
    'yaml',
    'kind: Resource\nmetadata: { name: a }\nspec: { owner: b, type: c }',
    'kubernetes-cluster',
  ],

  ['yaml', step('edgeCluster:make', '{ name: a }'), 'There is no action'],
  ['yaml', step('edgeCluster:move', '{ name: a }'), 'edgeCluster:move host: '],
  ['yaml', step('edgeCluster:update', '{ name: a, servers: 2 }'), '1 or 3'],
  ['yaml', step('edgeCluster:wait', "{ name: a, for: '${{ x }}' }"), '"for"'],
  [
    'yaml',
    step('edgeCluster:wait', "{ name: '${{ steps.first.output.name }}' }"),
    'No earlier step gives steps.first.output.name',
  ],
  [
    'yaml',
    `${step(
      'edgeCluster:wait',
      '{ name: a }',
    )}\noutput: { a: steps.first.output.path }`,
    'No earlier step gives steps.first.output.path',
  ],
  ['yaml', 'parameters: [{ ui:field: EdgeClusterSize }]', 'no form field'],
  ['yaml', 'apiVersion: v1\nkind: Template\nmetadata: { name: a }', 'v1beta3'],

  ['sh', 'api /clusters/a/node | jq', 'There is no route GET /clusters/a/node'],
  ['sh', `api /clusters/a -d '{}'`, 'There is no route POST /clusters/a'],
  ['sh', `x=$(api '/backups?name=a')`, 'name: is not a known field'],
  ['sh', `api /clusters -d '{\n"name": "a"}'`, 'owner: is required'],
  ['sh', 'api /clusters/a/move -X POST', 'host: is required'],
  ['sh', `api /clusters/a -X PATCH -d '{"ttl": "8"}'`, 'ttl: '],
  ['sh', `curl "$URL/clusters" --data '{}'`, 'A body is not checked'],
])('refuses the %s sample %j', async (language, text, message) => {
  await expect(
    checkSample({ language, text, line: 1 }, checkConfig),
  ).rejects.toThrow(message);
});
