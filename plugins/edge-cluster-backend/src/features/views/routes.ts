import type {
  Fleet,
  VIEW_ROUTES,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import type { Handlers } from '../../api/routing/Handlers';
import type { TenantAccess } from '../../api/TenantAccess';
import type { FleetService } from './FleetService';
import type { LogService } from './LogService';
import { nodeViews } from './nodeViews';
import type { TenantWatches } from './TenantWatches';
import { workloadViews } from './workloadViews';

interface Services {
  access: TenantAccess;
  watches: TenantWatches;
  fleet: FleetService;
  logs: LogService;
  adminRights(
    caller: Caller,
  ): Promise<Pick<Fleet, 'mayOffboard' | 'mayCheckHosts'>>;
}

export function viewHandlers({
  access,
  watches,
  fleet,
  logs,
  adminRights,
}: Services): Handlers<typeof VIEW_ROUTES> {
  return {
    ...nodeViews(access, watches),
    ...workloadViews(access, watches),
    getFleet: async ({ caller }) => ({
      ...(await fleet.describe(caller)),
      ...(await adminRights(caller)),
    }),
    countNodes: ({ caller, query }) => fleet.countNodes(caller, query.clusters),
    readLog: ({ caller, name, namespace, pod, query, sink }) =>
      logs.read(caller, name, { namespace, name: pod }, query, sink),
  };
}
