import { testSettings } from '../../__testUtils__/testSettings';
import { describeOptions } from './describeOptions';

it('gives the type of each open value that has a default, and no value', () => {
  const shop = {
    helm: {
      repository: { url: 'https://a.test' },
      chart: 'shop',
      version: '1.0.0',
    },
    values: {
      site: { pin: 'hunter2' },
      tills: 2,
      open: false,
      tags: [],
      closed: 1,
    },
    openValues: ['site.pin', 'tills', 'open', 'tags', 'unset', 'tills.deeper'],
  };
  const options = describeOptions(testSettings({ addons: { shop } }));
  expect(options.addons[0].valueTypes).toEqual({
    'site.pin': 'string',
    tills: 'number',
    open: 'boolean',
    tags: 'json',
  });
  expect(JSON.stringify(options)).not.toContain('hunter2');
});
