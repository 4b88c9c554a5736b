import { InputError } from '@backstage/errors';
import { defaultHostOf, testSettings } from '../__testUtils__/testSettings';
import { withDefaults } from '../model/specRules';
import { assertClearOfHost } from './knownRanges';

describe('assertClearOfHost', () => {
  const settings = testSettings();
  const spec = withDefaults(
    { owner: 'retail' },
    settings,
    defaultHostOf(settings),
  );

  it.each([[[]], [['10.51.0.0/16', '10.54.0.0/15']], [['::/0', 'fd00::/108']]])(
    'passes beside %j',
    ranges => {
      expect(() => assertClearOfHost(spec, ranges)).not.toThrow();
    },
  );

  it.each([
    ['10.52.0.0/16', 'podCidr: 10.52.0.0/16'],
    ['10.52.255.0/24', 'podCidr: 10.52.0.0/16'],
    ['10.0.0.0/8', 'podCidr: 10.52.0.0/16'],
    ['10.53.255.255/32', 'serviceCidr: 10.53.0.0/16'],
  ])('names both %s and %s', (range, ours) => {
    const check = () => assertClearOfHost(spec, ['10.96.0.0/12', range]);
    expect(check).toThrow(InputError);
    expect(check).toThrow(
      `network.${ours} must not overlap ${range}, which the host "default" uses`,
    );
  });
});
