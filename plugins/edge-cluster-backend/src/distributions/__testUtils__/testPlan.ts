import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { defaultHostOf, testSettings } from '../../__testUtils__/testSettings';
import type { Profile } from '../../config/profileSchema';
import type { Settings } from '../../config/readSettings';
import { wantedAddons } from '../../model/addonCatalog';
import { withDefaults } from '../../model/specRules';
import type { ClusterPlan } from '../Distribution';

export function testPlan(
  input: Partial<ClusterSpecInput> = {},
  settings: Settings = testSettings(),
): ClusterPlan {
  const host = defaultHostOf(settings);
  const spec = withDefaults({ owner: 'retail', ...input }, settings, host);
  return {
    name: 'store-042',
    id: 'abc123',
    namespace: 'ec-abc123',
    spec,
    addons: wantedAddons('store-042', spec, settings),
    profile: settings.profiles.get(spec.profile) as Profile,
    host,
    dataVolume: 'data',
  };
}
