import { InputError } from '@backstage/errors';
import {
  formatDurationSeconds,
  parseDurationSeconds,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { collect } from '../../__testUtils__/collect';
import {
  readManifest,
  UnusableBackupError,
} from '../../features/backups/store/format';
import {
  openOwnerRecord,
  sealOwnerRecord,
} from '../../features/backups/store/ownerRecord';
import { MAX_MANIFEST_BYTES } from '../../features/backups/store/StoreIndex';
import { KubeApiError } from '../../kube/KubeApiError';
import { TenantBudget } from '../../kube/TenantBudget';
import { watchEvents } from '../../kube/watchEvents';
import { parseLabelSelector } from '../../api/labelSelector';
import { fieldsOf, pager } from '../../api/paginate';
import { snapshotBytes } from '../../features/controlplane/datastore/snapshotStream';
import { inPiecesOf } from '../../util/chunks';
import { isRecord } from '../../util/json';
import { MIB } from '../../util/units';
import { damagedJson, damagedText } from './damage';

export interface Target {
  inputs: fc.Arbitrary<string>;
  /** Whether the parser took the input. Throws if it gave a wrong result, or an error that it does not mean to. */
  accepts(input: string): Promise<boolean>;
}

function anyOf(samples: string[], longest: number): fc.Arbitrary<string> {
  return fc.oneof(...samples.map(sample => damagedText(sample, longest)));
}

/** Undefined if `parse` throws an error that it means to. */
async function unlessRefused<T>(
  isRefusal: (error: Error) => boolean,
  parse: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof Error && isRefusal(error)) {
      return undefined;
    }
    throw error;
  }
}

const isInputError = (error: Error): boolean => error instanceof InputError;

/** In at most a few hundred pieces, which cut lines and characters. */
function streamOf(text: string): AsyncIterable<Buffer> {
  return inPiecesOf(7 + (text.length >> 8), [Buffer.from(text)]);
}

function quantities(): Target {
  return {
    inputs: anyOf(['1.5Gi', '250m', '12e3', '.5k', '0'], MIB),
    async accepts(text) {
      const value = parseQuantity(text);
      if (value !== undefined) {
        assert(Number.isFinite(value) && value >= 0);
        assert.equal(value === 0, parseFloat(text) === 0);
      }
      return value !== undefined;
    },
  };
}

function durations(): Target {
  return {
    inputs: anyOf(['1d2h3m4s', '90m', '0s'], MIB),
    async accepts(text) {
      const seconds = parseDurationSeconds(text);
      if (seconds !== undefined) {
        assert(Number.isSafeInteger(seconds) && seconds >= 0);
        assert.equal(
          parseDurationSeconds(formatDurationSeconds(seconds)),
          seconds,
        );
      }
      return seconds !== undefined;
    },
  };
}

function cursors(): Target {
  const rows = ['a', 'b2', 'b10', 'c', 'd'].map(name => ({ name }));
  const listing = {
    key: ({ name }: { name: string }): string => name,
    fields: fieldsOf<{ name: string }>('name'),
  };
  const { nextCursor = '' } = pager(listing, { sort: 'name', limit: 2 })(
    rows,
  ).pageInfo;
  return {
    inputs: fc.oneof(
      damagedText(nextCursor, 4_096),
      damagedJson(String(Buffer.from(nextCursor, 'base64url')), 4_096).map(
        json => Buffer.from(json).toString('base64url'),
      ),
    ),
    async accepts(cursor) {
      const page = await unlessRefused(isInputError, () =>
        pager(listing, { sort: 'name', cursor })(rows),
      );
      if (page) {
        assert.deepEqual(
          page.items,
          rows.slice(rows.length - page.items.length),
        );
      }
      return page !== undefined;
    },
  };
}

function labelSelectors(): Target {
  return {
    inputs: anyOf(['a=b,c!=d', 'a in (b, c),!d', 'constructor'], 1_024),
    async accepts(text) {
      const matches = await unlessRefused(isInputError, () =>
        parseLabelSelector(text),
      );
      if (matches) {
        assert.equal(typeof matches({ a: 'b' }), 'boolean');
      }
      return matches !== undefined;
    },
  };
}

function watchStreams(): Target {
  const metadata = { name: 'é😀', resourceVersion: '7', labels: { a: 'b' } };
  const status = { code: 410, message: 'too old', details: { causes: [{}] } };
  const lines = [
    { type: 'ADDED', object: { metadata } },
    { type: 'ERROR', object: status },
  ].map(event => damagedJson(JSON.stringify(event), MIB));
  const isRefusal = (error: Error): boolean =>
    error instanceof KubeApiError ||
    /^(the watch sent|its answer|its watch event)/.test(error.message);
  return {
    inputs: fc
      .array(fc.oneof(...lines), { minLength: 1, maxLength: 2 })
      .map(each => `${each.join('\n')}\n`),
    async accepts(text) {
      const body = Readable.from(streamOf(text), { objectMode: false });
      const events = await unlessRefused(isRefusal, () =>
        collect(watchEvents(body, new TenantBudget())),
      );
      for (const { type, object } of events ?? []) {
        assert.match(type, /^(ADDED|MODIFIED|DELETED|BOOKMARK)$/);
        assert(isRecord(object) && isRecord(object.metadata));
      }
      return events !== undefined;
    },
  };
}

function etcdSnapshots(): Target {
  const pages = Buffer.from('the pages of a database');
  const hash = createHash('sha256').update(pages).digest();
  const lines = [pages, hash].map(blob =>
    damagedJson(
      JSON.stringify({ result: { blob: blob.toString('base64') } }),
      MIB,
    ),
  );
  return {
    inputs: fc.tuple(...lines).map(each => each.join('\n')),
    async accepts(text) {
      const pieces = await unlessRefused(
        error => error.message.startsWith('the datastore'),
        () => collect(snapshotBytes(streamOf(text))),
      );
      if (pieces) {
        assert.deepEqual(Buffer.concat(pieces), Buffer.concat([pages, hash]));
      }
      return pieces !== undefined;
    },
  };
}

const KEY = { id: 'first', secret: 'a backup key that is only for tests' };

function backupManifests(): Target {
  const original = readFileSync(
    join(
      __dirname,
      '../../features/backups/store/__fixtures__/format-1/manifest.json',
    ),
    'utf8',
  );
  const open = (text: string): object => {
    const manifest = readManifest('3f2a9c81d4e7-20270131030000-a1b2c3', text);
    return [manifest.summary, manifest.open([KEY]).contents];
  };
  const expected = open(original);
  return {
    inputs: damagedJson(original, MAX_MANIFEST_BYTES),
    async accepts(text) {
      const opened = await unlessRefused(
        error => error instanceof UnusableBackupError,
        () => open(text),
      );
      assert.deepEqual(opened ?? expected, expected);
      return opened !== undefined;
    },
  };
}

function ownerRecords(): Target {
  const record = {
    owner: 'group:default/a',
    recordedAt: '2027-01-31T03:00:00Z',
  };
  const original = sealOwnerRecord('3f2a9c81d4e7', record, KEY);
  return {
    inputs: damagedJson(original, MAX_MANIFEST_BYTES),
    async accepts(text) {
      const opened = openOwnerRecord('3f2a9c81d4e7', text, [KEY]);
      assert.deepEqual(opened ?? record, record);
      return opened !== undefined;
    },
  };
}

export const TARGETS: Record<string, () => Target> = {
  quantities,
  durations,
  cursors,
  labelSelectors,
  watchStreams,
  etcdSnapshots,
  backupManifests,
  ownerRecords,
};
