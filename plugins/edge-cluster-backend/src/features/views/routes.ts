import type {
  Fleet,
  VIEW_ROUTES,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import type { Handlers } from '../../api/routing/Handlers';
import type { CapacityService } from './CapacityService';
import type { FleetService } from './FleetService';
import type { LogService } from './LogService';
import type { TenantService } from './TenantService';

interface Services {
  tenants: TenantService;
  fleet: FleetService;
  capacity: CapacityService;
  logs: LogService;
  adminRights(
    caller: Caller,
  ): Promise<Pick<Fleet, 'mayOffboard' | 'mayCheckHosts'>>;
}

export function viewHandlers({
  tenants,
  fleet,
  capacity,
  logs,
  adminRights,
}: Services): Handlers<typeof VIEW_ROUTES> {
  return {
    listNodes: ({ caller, name, query }) =>
      tenants.listNodes(caller, name, query),
    listPods: ({ caller, name, query }) =>
      tenants.listPods(caller, name, query),
    listServices: ({ caller, name, query }) =>
      tenants.listServices(caller, name, query),
    listEvents: ({ caller, name, query }) =>
      tenants.listEvents(caller, name, query),
    getFleet: async ({ caller }) => ({
      ...(await fleet.describe(caller)),
      ...(await adminRights(caller)),
    }),
    countNodes: ({ caller, query }) => fleet.countNodes(caller, query.clusters),
    getCapacity: ({ caller, name }) => capacity.get(caller, name),
    getNode: ({ caller, name, node }) => tenants.getNode(caller, name, node),
    getPod: ({ caller, name, namespace, pod }) =>
      tenants.getPod(caller, name, { namespace, name: pod }),
    readLog: ({ caller, name, namespace, pod, query, sink }) =>
      logs.read(caller, name, { namespace, name: pod }, query, sink),
  };
}
