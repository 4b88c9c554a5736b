import type { VIEW_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import type { Handlers } from '../../api/routing/Handlers';
import type { ServiceParts } from '../../api/ServiceParts';
import { isAdmin } from '../../model/accessRules';
import type { ClusterSignals } from './ClusterSignals';
import { describeFleet } from './describeFleet';
import { logViews } from './logViews';
import { nodeViews } from './nodeViews';
import { TenantWatches } from './TenantWatches';
import { workloadViews } from './workloadViews';

/** The read-only views of clusters, and of the fleet. */
export function viewHandlers(
  { access, authorizer, directory, hosts, settings }: ServiceParts,
  signals: ClusterSignals,
  hostService: { mayCheck(caller: Caller): Promise<boolean> },
  shutdown: AbortSignal,
): Handlers<keyof typeof VIEW_ROUTES> {
  const watches = new TenantWatches(access, signals, shutdown);
  hosts.forEach(host => signals.follow(host));
  hosts.forEach(host => watches.follow(host));
  return {
    ...nodeViews(access, watches),
    ...workloadViews(access, watches),
    ...logViews(access, shutdown),
    getFleet: async ({ caller }) => ({
      ...(await describeFleet({ hosts, directory, authorizer }, caller)),
      mayOffboard: isAdmin(settings, caller.memberships),
      // The check fails under a policy that gives every permission a condition. The fleet's totals must still load.
      mayCheckHosts: await hostService.mayCheck(caller).catch(() => false),
    }),
  };
}
