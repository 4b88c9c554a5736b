import { testSettings } from '../../../__testUtils__/testSettings';
import type { AddonConfig } from '../../../config/addonSchema';
import { addonFor } from '../../../model/addonCatalog';
import { generatedPassword } from './generatedPassword';

const { addons } = testSettings({
  addons: { portainer: { preset: { name: 'portainer' } } },
});
const portainer = addonFor(
  'portainer',
  addons.get('portainer') as AddonConfig,
  {
    clusterName: 'a',
    distribution: 'k3s',
    podCidr: '',
  },
);
const naming = (existingSecret: string | null) => ({
  adminPassword: { existingSecret },
});

it.each([{}, naming(''), naming(null)])(
  'gives Portainer a password under the values %j',
  ownValues => {
    expect(generatedPassword({ ...portainer, ownValues })).toEqual({
      secret: { name: 'portainer-admin', namespace: 'portainer' },
      values: naming('portainer-admin'),
    });
  },
);

it.each(['values', 'ownValues'])('makes none where %s name a Secret', key => {
  expect(
    generatedPassword({ ...portainer, ownValues: {}, [key]: naming('mine') }),
  ).toBeUndefined();
});
