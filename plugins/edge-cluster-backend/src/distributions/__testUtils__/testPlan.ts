import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { defaultHostOf, testSettings } from '../../__testUtils__/testSettings';
import type { Profile } from '../../config/profileSchema';
import type { Settings } from '../../config/readSettings';
import { wantedAddons } from '../../model/addonCatalog';
import { DEFAULT_API_PORT } from '../../model/names';
import { withDefaults } from '../../model/specRules';
import type { ClusterPlan } from '../Distribution';
import { apiPortOf } from '../planOf';

export function testPlan(
  input: Partial<ClusterSpecInput> = {},
  settings: Settings = testSettings(),
): ClusterPlan {
  const host = defaultHostOf(settings);
  const spec = withDefaults({ owner: 'retail', ...input }, settings, host);
  const profile = settings.profiles.get(spec.profile) as Profile;
  return {
    name: 'store-042',
    id: 'abc123',
    namespace: 'ec-abc123',
    spec,
    addons: wantedAddons('store-042', spec, settings),
    profile,
    syncer: settings.syncer,
    apiPort: apiPortOf(profile, DEFAULT_API_PORT),
    host,
    dataVolume: 'data',
  };
}
