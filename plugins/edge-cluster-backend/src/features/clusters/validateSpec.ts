import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { HostConfig } from '../../config/hostSchema';
import type { Settings } from '../../config/readSettings';
import { assertServersReachable } from '../../distributions/common/serverAddresses';
import { distributionOf } from '../../distributions/index';
import { assertAddonsAllowed } from '../../model/addonCatalog';
import { assertSchedule } from '../../model/backupRules';
import { assertOffered } from '../../model/specRules';

/**
 * Throws unless a cluster of this spec can run on the host with what the config offers.
 * Requests, warm pools and the reconciler all call it, so a rule that is added here also holds for `kubectl apply`.
 */
export function validateSpec(
  spec: ClusterSpec,
  settings: Settings,
  host: HostConfig,
): void {
  assertOffered(spec, settings, host);
  assertServersReachable(distributionOf(spec, settings.distributions), spec);
  assertAddonsAllowed(spec, settings);
  assertSchedule(spec);
}
