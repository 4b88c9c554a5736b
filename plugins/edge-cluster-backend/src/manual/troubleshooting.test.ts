import {
  phaseSchema,
  REASONS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { testPipeline } from '../__testUtils__/testPipeline';
import { codeSpans, tableRows } from './__testUtils__/markdown';
import { readRepoFile, sourcesBelow } from './__testUtils__/repository';

const PAGE = readRepoFile('docs/troubleshooting.md');
const ROWS = tableRows(PAGE, 'Reason');
const SOURCES = ['api', 'app', 'engine', 'features', 'model']
  .flatMap(folder => sourcesBelow(`plugins/edge-cluster-backend/src/${folder}`))
  .map(readRepoFile);

/** The quotations, or their parts around a "…", that none of the sources holds. */
function misquoted(rows: Array<Record<string, string>>, sources: string[]) {
  return rows
    .flatMap(row => row['The message says']?.match(/"[^"]+"/g) ?? [])
    .flatMap(quotation => quotation.slice(1, -1).split(' … '))
    .filter(words => !sources.some(source => source.includes(words)));
}

it('has an entry for each reason, and no other', () => {
  expect(new Set(ROWS.flatMap(row => codeSpans(row.Reason)))).toEqual(
    new Set(REASONS),
  );
});

it('lists only reasons that the backend gives', () => {
  expect(
    REASONS.filter(
      reason => !SOURCES.some(source => source.includes(`'${reason}'`)),
    ),
  ).toEqual([]);
});

it('quotes only words that the backend says', () => {
  expect(misquoted([...ROWS, ...tableRows(PAGE, 'Phase')], SOURCES)).toEqual(
    [],
  );
});

it('names every phase, and the condition of every step', () => {
  const conditions = testPipeline().map(({ condition }) => condition);
  expect(codeSpans(PAGE)).toEqual(
    expect.arrayContaining([...phaseSchema.options, ...conditions]),
  );
});

it('sees a message that has changed', () => {
  const row = { 'The message says': '"No … room", "No space"' };
  expect(misquoted([row], ["stalled('First', 'No room.')"])).toEqual([
    'No space',
  ]);
});
