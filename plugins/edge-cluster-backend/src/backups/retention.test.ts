import {
  BackupReason,
  backupReasonSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import fc from 'fast-check';
import type { Entry } from './StoreIndex';
import { surplusBackups } from './retention';

/** Each has its place in the list for an id. */
const entriesOf = (backups: [reason: BackupReason, opens?: boolean][]) =>
  backups.map(
    ([reason, opens = true], index) =>
      ({
        summary: { id: String(index), reason },
        spec: opens ? {} : undefined,
        isWhole: true,
      } as Entry),
  );

describe('surplusBackups', () => {
  it.each<[string, Parameters<typeof entriesOf>[0], string[]]>([
    ['prunes the oldest', [['Move'], ['Move'], ['Move']], ['1', '2']],
    [
      'counts each reason by itself',
      [['Scheduled'], ['Scheduled'], ['Upgrade'], ['Move']],
      ['1'],
    ],
    ['keeps those taken on demand', [['OnDemand'], ['OnDemand']], []],
    [
      'neither counts nor prunes those that no key opens',
      [['Move', false], ['Move'], ['Move', false]],
      [],
    ],
  ])('%s', (_, backups, surplus) => {
    expect(surplusBackups(entriesOf(backups), 1)).toEqual(surplus);
  });

  it('does not let one whose snapshot is damaged push out a good one', () => {
    const [newer, older] = entriesOf([['Scheduled'], ['Scheduled']]);
    expect(surplusBackups([{ ...newer, isWhole: false }, older], 1)).toEqual(
      [],
    );
  });

  it('leaves the newest good ones of each reason, and all that are not its to prune', () => {
    const backup = fc.tuple(
      fc.constantFrom(...backupReasonSchema.options),
      fc.boolean(),
    );
    fc.assert(
      fc.property(
        fc.array(backup, { maxLength: 40, size: 'max' }).map(entriesOf),
        fc.integer({ min: 1, max: 4 }),
        (entries, keep) => {
          const surplus = surplusBackups(entries, keep);
          const left = entries.filter(e => !surplus.includes(e.summary.id));
          expect(left.filter(e => !e.spec)).toEqual(
            entries.filter(e => !e.spec),
          );
          for (const reason of backupReasonSchema.options) {
            const isGood = (e: Entry) => e.spec && e.summary.reason === reason;
            expect(left.filter(isGood)).toEqual(
              entries
                .filter(isGood)
                .slice(0, reason === 'OnDemand' ? Infinity : keep),
            );
          }
        },
      ),
      { seed: 1 },
    );
  });
});
