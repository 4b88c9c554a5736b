import { InputError } from '@backstage/errors';
import type { ListQuery } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import fc from 'fast-check';
import { fieldsOf, Listing, pager } from './paginate';

interface Row {
  name: string;
  node?: string;
  restarts?: number;
  ready?: boolean;
  createdAt?: string;
  roles?: string[];
}

const LISTING: Listing<Row> = {
  key: row => row.name,
  fields: fieldsOf<Row>('name', 'node', 'restarts', 'ready', 'createdAt'),
  alsoSearch: row => row.roles ?? [],
};
const ROWS: Row[] = [
  { name: 'web-10', node: 'North', restarts: 9, ready: true },
  { name: 'db', restarts: 10, ready: true, roles: ['Primary'] },
  { name: 'web-2', node: 'east', restarts: 9, ready: false, createdAt: '2027' },
];

const page = (query: ListQuery, rows = ROWS) => pager(LISTING, query)(rows);
const names = (query: ListQuery, rows = ROWS) =>
  page(query, rows).items.map(({ name }) => name);
const encoded = (value: unknown) =>
  Buffer.from(JSON.stringify(value)).toString('base64url');

describe('pager', () => {
  it.each<[ListQuery, string[]]>([
    [{}, ['db', 'web-2', 'web-10']],
    [{ sort: '-name' }, ['web-10', 'web-2', 'db']],
    [{ sort: 'node' }, ['db', 'web-2', 'web-10']],
    [{ sort: 'restarts' }, ['web-2', 'web-10', 'db']],
    [{ sort: 'ready' }, ['web-2', 'db', 'web-10']],
    [{ q: 'WEB' }, ['web-2', 'web-10']],
    [{ q: 'nor' }, ['web-10']],
    [{ q: 'primary' }, ['db']],
    [{ q: '2027' }, []],
    [{ q: '.*' }, []],
  ])('answers %j with %j', (query, expected) => {
    expect(names(query)).toEqual(expected);
  });

  it('counts the matches on all pages, and gives no cursor on the last', () => {
    const first = page({ q: 'web', limit: 1 });
    const cursor = first.pageInfo.nextCursor;
    expect(first.totalItems).toBe(2);
    expect(page({ q: 'web', limit: 1, cursor })).toEqual({
      items: [ROWS[0]],
      totalItems: 2,
      pageInfo: {},
    });
  });

  it('gives 100 rows unless told', () => {
    const rows = Array.from({ length: 101 }, (_, n) => ({ name: `pod-${n}` }));
    expect(page({}, rows).items).toEqual(rows.slice(0, 100));
  });

  it('goes on from the same place when rows come and go', () => {
    const cursor = page({ limit: 2 }).pageInfo.nextCursor;
    const rows = ['api', 'web-3', 'web-10'].map(name => ({ name }));
    expect(names({ cursor }, rows)).toEqual(['web-3', 'web-10']);
  });

  it('visits each row once, in order, under any sort', () => {
    // Few letters, so that there are ties, and texts that a collator calls equal.
    const text = fc.string({
      unit: fc.constantFrom(...'01aAé- \u200b', 'e\u0301'),
      maxLength: 3,
    });
    const anyRows = fc.uniqueArray(
      fc.record(
        { name: text, node: text, restarts: fc.nat(11), ready: fc.boolean() },
        { requiredKeys: ['name'] },
      ),
      { selector: row => row.name, maxLength: 25, size: 'max' },
    );
    const anySort = fc.constantFrom(
      undefined,
      ...Object.keys(LISTING.fields).flatMap(field => [field, `-${field}`]),
    );
    const anyLimit = fc.integer({ min: 1, max: 5 });
    fc.assert(
      fc.property(anyRows, anySort, anyLimit, (rows, sort, limit) => {
        const seen: Row[] = [];
        let cursor: string | undefined;
        do {
          const { items, pageInfo } = page({ sort, limit, cursor }, rows);
          seen.push(...items);
          cursor = pageInfo.nextCursor;
        } while (cursor && seen.length <= rows.length);
        expect(seen).toHaveLength(rows.length);
        expect(seen).toEqual(page({ sort }, [...rows].reverse()).items);
      }),
      { seed: 1 },
    );
  });

  const byName = page({ sort: 'name', limit: 1 }).pageInfo.nextCursor;
  it.each<[string, ListQuery]>([
    ['sort', { sort: 'roles' }],
    ['sort', { sort: 'constructor' }],
    ['sort', { sort: '-' }],
    ['sort', { sort: '--name' }],
    ['cursor', { cursor: 'not a cursor' }],
    ['cursor', { cursor: encoded(null) }],
    ['cursor', { cursor: encoded({ sort: '', after: [{}, 'db'] }) }],
    ['cursor', { cursor: byName }],
    ['cursor', { cursor: byName, sort: '-name' }],
    ['cursor', { cursor: byName?.slice(0, -4), sort: 'name' }],
  ])('refuses the %s of %j before any row is read', (field, query) => {
    expect(() => pager(LISTING, query)).toThrow(InputError);
    expect(() => pager(LISTING, query)).toThrow(`Invalid query. ${field}: `);
  });

  it('answers any cursor with a page or a refusal', () => {
    const anyCursor = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.jsonValue().map(encoded),
      fc
        .tuple(fc.jsonValue({ maxDepth: 1 }), fc.string())
        .map(after => encoded({ sort: 'name', after })),
    );
    const outcomeOf = (cursor: string) => {
      try {
        return page({ sort: 'name', cursor }).totalItems;
      } catch (error) {
        return (error as Error).name;
      }
    };
    fc.assert(
      fc.property(anyCursor, cursor => {
        expect([ROWS.length, 'InputError']).toContain(outcomeOf(cursor));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('carries any text in a cursor that needs no escaping in a URL', () => {
    const anyNames = fc.uniqueArray(fc.string({ unit: 'binary' }), {
      minLength: 2,
      maxLength: 2,
    });
    fc.assert(
      fc.property(anyNames, pair => {
        const rows = pair.map(name => ({ name }));
        const cursor = page({ limit: 1 }, rows).pageInfo.nextCursor;
        expect(cursor).toMatch(/^[\w-]+$/);
        expect(names({ cursor }, rows)).toEqual(names({}, rows).slice(1));
      }),
      { seed: 1 },
    );
  });
});

it("sorts by the listing's default unless the query names a sort", () => {
  const issued = [
    { id: 'a', createdAt: '2027-01-01T10:00:00Z' },
    { id: 'b', createdAt: '2027-01-01T12:00:00Z' },
  ];
  const listing: Listing<(typeof issued)[number]> = {
    key: ({ id }) => id,
    fields: fieldsOf('id', 'createdAt'),
    defaultSort: '-createdAt',
  };
  expect(pager(listing, {})(issued).items).toEqual(issued.toReversed());
  expect(pager(listing, { sort: 'id' })(issued).items).toEqual(issued);
});
