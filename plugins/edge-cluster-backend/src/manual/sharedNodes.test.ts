import { tableRows } from './__testUtils__/markdown';
import { readRepoFile, sourcesBelow } from './__testUtils__/repository';

/** The text of each behaviour, from its title on. The modules themselves load only beside a running stack. */
const BEHAVIOURS = sourcesBelow('packages/e2e/src/sharedNodes/behaviours')
  .map(readRepoFile)
  .flatMap(source => source.split(/\btitle:\s+(?=['"])/).slice(1));

it('lists each behaviour that differs from a worker, and no other', () => {
  const differing = BEHAVIOURS.filter(text =>
    text.includes('onSharedNodes:'),
  ).map(text => /^(['"])(.*)\1,/.exec(text)?.[2]);
  const [, section] = readRepoFile('docs/shared-nodes.md').split(
    '## Differences from a worker',
  );

  const listed = tableRows(section, 'Behaviour').map(row => row.Behaviour);

  expect(listed.sort()).toEqual(differing.sort());
});
