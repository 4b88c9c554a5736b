import fc from 'fast-check';
import { accountName } from './issueGrant';

const ID = '0123456789abcdef';

describe('accountName', () => {
  it('shows who the holder is', () => {
    expect(accountName('user:default/Ada.L', ID)).toBe(
      `user-default-ada-l-${ID}`,
    );
  });

  it('is a name that Kubernetes takes, whatever the subject', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary', maxLength: 400, size: 'max' }),
        subject => {
          expect(accountName(subject, ID)).toMatch(
            /^(?!-)[a-z0-9-]{0,237}0123456789abcdef$/,
          );
        },
      ),
      { seed: 4 },
    );
  });
});
