import {
  CLUSTER_STAGES,
  phaseSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { PASSING_TYPES } from '../engine/Step';
import { VOLUME_NOT_EXPANDABLE } from '../model/specChanges';
import { codeSpans, tableRows } from './__testUtils__/markdown';
import { readRepoFile, sourcesBelow } from './__testUtils__/repository';
import { reasonsIn } from './__testUtils__/statusReasons';

const SOURCE = 'plugins/edge-cluster-backend/src';
const PAGE = readRepoFile('docs/troubleshooting.md');
const ROWS = tableRows(PAGE, 'Reason');
const CONTROLLER = sourcesBelow(`${SOURCE}/controller`).map(readRepoFile);

/** What stands where a reason does, but is not itself the reason of a condition. */
const OTHERWISE: Record<string, string[]> = {
  VOLUME_NOT_EXPANDABLE: [VOLUME_NOT_EXPANDABLE],
  ...Object.fromEntries(
    [
      // Types, and makers that pass their argument on.
      ...['string', 'BackupReason', 'reason'],
      // Of backups.
      ...['Upgrade', 'Scheduled', 'Move', 'Restore'],
      "isDeletedByExpiry(cluster) ? 'Expiry' : 'Delete'",
      // Of objects in a tenant.
      ...['EdgeCluster', 'Forbidden'],
      // Of Events.
      ...['AccessRevoked', 'BackupPruned', 'Expired', 'ExpiryPutOff'],
      ...['DeviceReadmitted', 'DeviceRefused'],
      "failure ? 'BackupFailed' : 'BackedUp'",
      '`${operation.type',
    ].map(expression => [expression, []]),
  ),
};

const unique = (names: string[]) => [...new Set(names)].sort();

/** The quotations, or their parts around a "…", that none of the sources holds. */
function misquoted(rows: Array<Record<string, string>>, sources: string[]) {
  return rows
    .flatMap(row => row['The message says']?.match(/"[^"]+"/g) ?? [])
    .flatMap(quotation => quotation.slice(1, -1).split(' … '))
    .filter(words => !sources.some(source => source.includes(words)));
}

it('has an entry for each reason that the controller gives, and no other', () => {
  const given = CONTROLLER.flatMap(reasonsIn).flatMap(
    reason => OTHERWISE[reason] ?? reason,
  );
  expect(unique(ROWS.flatMap(row => codeSpans(row.Reason)))).toEqual(
    // It is the default where there is no cause.
    unique([...given, 'Ready']),
  );
});

it('quotes only words that the backend says', () => {
  const toCluster = readRepoFile(`${SOURCE}/service/toCluster.ts`);
  const webhooks = readRepoFile(`${SOURCE}/tenant/webhooks.ts`);
  const checks = sourcesBelow(`${SOURCE}/checks`).map(readRepoFile);
  expect(misquoted(ROWS, [...CONTROLLER, ...checks, webhooks])).toEqual([]);
  expect(misquoted(tableRows(PAGE, 'Phase'), [toCluster])).toEqual([]);
});

it('names every phase and part', () => {
  const parts = CLUSTER_STAGES.map(({ type }) => type);
  expect(codeSpans(PAGE)).toEqual(
    expect.arrayContaining([
      ...phaseSchema.options,
      ...parts,
      ...PASSING_TYPES,
    ]),
  );
});

it('sees a reason however it is given, and a message that has changed', () => {
  const source = `
    // waiting('InComment', '')
    return a ? stalled(\n'First', 'No room.') : changing(pick(b), '');
    details.set('Type', { reason: 'Second', message }, { reason: a ?? 'B' });`;
  const row = { 'The message says': '"No … room", "No space"' };

  expect(reasonsIn(source)).toEqual(['First', 'pick(b)', 'Second', "a ?? 'B'"]);
  expect(misquoted([row], [source])).toEqual(['No space']);
});
