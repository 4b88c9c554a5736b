import { posix } from 'node:path';
import { parse } from 'yaml';
import { describeSchema } from '../modules/scaffolder/describeSchema';
import { checkTemplate } from './__testUtils__/checkTemplate';
import { ACTIONS, INPUT_SCHEMAS } from './__testUtils__/checkTemplateSpec';
import { tableRows } from './__testUtils__/markdown';
import { filesBelow, readRepoFile } from './__testUtils__/repository';

const LOCATION = 'templates/all.yaml';
const FILES = filesBelow('templates', /\.ya?ml$/).filter(
  file => file !== LOCATION,
);
const MANUAL = readRepoFile('docs/templates.md');

const read = (file: string) => parse(readRepoFile(file));
const listed = (title: string) =>
  tableRows(MANUAL, title)
    .map(row => row[title].replaceAll('`', ''))
    .sort();

it.each(FILES)('%s is a valid Template', async file => {
  await expect(checkTemplate(read(file))).resolves.toBeUndefined();
});

it.each([
  ['name: edge-cluster-delete', 'name: Edge cluster', 'metadata.name'],
  ['  type: kubernetes-cluster\n', '', "required property 'type'"],
  ['action: edgeCluster:delete', 'action: edgeCluster:move', 'move host: '],
])('refuses a template with %j changed to %j', async (from, to, message) => {
  const text = readRepoFile('templates/delete.yaml').replace(from, to);
  await expect(checkTemplate(parse(text))).rejects.toThrow(message);
});

it('registers and describes every template', () => {
  const targets: string[] = read(LOCATION).spec.targets;
  expect(targets.map(path => posix.join('templates', path)).sort()).toEqual(
    FILES,
  );
  expect(listed('Template')).toEqual(
    FILES.map(file => `template:default/${read(file).metadata.name}`).sort(),
  );
});

it('describes every action', () => {
  expect(listed('Action')).toEqual(ACTIONS.map(({ id }) => id).sort());
});

it.each(ACTIONS)('checks $id against its own schema', ({ id, schema }) => {
  const nullable = id === 'edgeCluster:update';
  expect(describeSchema(INPUT_SCHEMAS[id], { nullable })).toEqual(
    schema?.input,
  );
});
