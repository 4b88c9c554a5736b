import type { KubeClient } from '../kube/KubeClient';
import type { Caller } from '../api/authorization/Caller';
import type {
  AuthorizedCluster,
  TenantSession,
  TenantAccess,
} from '../api/TenantAccess';

export const CALLER = { ref: 'user:default/ada' } as Caller;

/** A cluster of which the caller may see everything. */
export function admittedTo(name: string): AuthorizedCluster {
  return {
    cluster: { name, id: name, workers: { count: 0 } },
    object: { metadata: { name, uid: name, generation: 1 } },
    rights: { assertSees: () => {}, sees: () => true, may: () => true },
  } as unknown as AuthorizedCluster;
}

/** Lets everyone in, and leads to this client whatever the cluster. */
export function accessTo(
  client: KubeClient,
): Pick<TenantAccess, 'authorize' | 'withSession'> {
  return {
    authorize: async (_caller, name) => admittedTo(name),
    withSession: (authorized, work) =>
      work({ ...authorized, client, streams: client } as TenantSession),
  };
}
