import {
  BackupReason,
  backupReasonSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import fc from 'fast-check';
import { lapsedBackups, LapseFacts, surplusBackups } from './retention';
import type { Entry } from './StoreIndex';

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
  it("counts the default schedule's apart from those of an owner's own", () => {
    const [daily, own] = entriesOf([['Scheduled'], ['Scheduled']]);
    const spec = { backup: { schedule: '0 3 * * *' } };

    expect(surplusBackups([daily, { ...own, spec } as Entry], 1)).toEqual([]);
  });

  it.each<[string, Parameters<typeof entriesOf>[0], string[]]>([
    ['prunes the oldest', [['Move'], ['Move'], ['Move']], ['1', '2']],
    [
      'counts each reason by itself',
      [['Scheduled'], ['Scheduled'], ['Upgrade'], ['Move']],
      ['1'],
    ],
    ['keeps those taken on demand', [['OnDemand'], ['OnDemand']], []],
    ['keeps those that lapse', [['Restore'], ['Restore'], ['Delete']], []],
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
                .slice(
                  0,
                  ['Scheduled', 'Upgrade', 'Move'].includes(reason)
                    ? keep
                    : Infinity,
                ),
            );
          }
        },
      ),
      { seed: 1 },
    );
  });
});

describe('lapsedBackups', () => {
  const now = new Date('2027-02-01T00:00:00Z');
  const aged = (id: string, reason: BackupReason, days: number, rest = {}) => {
    const completedAt = new Date(+now - days * 86_400_000).toISOString();
    const summary = { id, reason, completedAt };
    return { summary, spec: {}, isWhole: true, ...rest } as Entry;
  };
  const lapsed = (entries: Entry[], facts?: Partial<LapseFacts>) =>
    lapsedBackups(entries, {
      ...{ now, safetyRetentionMs: 7 * 86_400_000, mayExist: false },
      isBeingRead: () => false,
      ...facts,
    }).map(({ summary }) => summary.id);
  const earlier = [
    aged('daily', 'Scheduled', 8),
    aged('own', 'Scheduled', 9, {
      spec: { backup: { schedule: '0 3 * * *' } },
    }),
    aged('asked', 'OnDemand', 10),
    aged('upgrade', 'Upgrade', 11),
    aged('restore', 'Restore', 12),
  ];
  const deleted = [aged('last', 'Delete', 7), ...earlier];

  it("takes a deleted cluster's daily backups with its last one, which goes last", () => {
    expect(lapsed(deleted)).toEqual(['restore', 'daily', 'last']);
    expect(lapsed([aged('last', 'Expiry', 6.99), ...earlier])).toEqual([
      'restore',
    ]);
  });

  it('spares the newest usable one of a cluster that may exist', () => {
    const damaged = aged('damaged', 'Scheduled', 1, { isWhole: false });
    expect(lapsed([damaged, ...deleted], { mayExist: true })).toEqual([
      'restore',
    ]);
  });

  it('leaves the daily backups of a cluster that was recovered and then lost', () => {
    expect(lapsed([aged('since', 'Scheduled', 2), ...deleted])).toEqual([
      'last',
      'restore',
    ]);
    expect(lapsed([aged('since', 'Restore', 7), earlier[0]])).toEqual([
      'since',
    ]);
  });

  it.each([
    ['restore', ['daily', 'last']],
    ['daily', ['restore']],
    ['last', ['restore']],
  ])('waits while "%s" is being read', (read, ids) => {
    expect(lapsed(deleted, { isBeingRead: id => id === read })).toEqual(ids);
  });

  it('does not go by a summary that no key vouches for', () => {
    const forged = aged('forged', 'Delete', 7, { spec: undefined });
    expect(lapsed([forged, earlier[0]])).toEqual([]);
  });
});
