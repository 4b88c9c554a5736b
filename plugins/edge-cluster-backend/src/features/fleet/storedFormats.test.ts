import { readFileSync } from 'node:fs';
import { parseNodeRecord } from './nodes/nodeRecord';
import { outagesText, parseOutages } from './outages/outageRecord';

// Never change the fixtures: every later release must open them.
const fixture = (folder: string): string =>
  readFileSync(`${__dirname}/${folder}/__fixtures__/record-1.json`, 'utf8');

it("opens format 1 of a cluster's nodes whole", () => {
  const text = fixture('nodes');
  expect(parseNodeRecord(text)).toEqual(JSON.parse(text));
});

it("opens format 1 of a recipient's outages whole", () => {
  const text = fixture('outages');
  expect(JSON.parse(outagesText(parseOutages(text)))).toEqual(JSON.parse(text));
});

it.each(['{"formatVersion":2}', '{'])('takes %s for no record', text => {
  expect([parseNodeRecord(text), parseOutages(text)]).toEqual([undefined, []]);
});
