import type { KubeClient } from '../kube/KubeClient';
import type { Caller } from '../service/Caller';
import type { Admitted, Inside, TenantAccess } from '../service/TenantAccess';

export const CALLER = { ref: 'user:default/ada' } as Caller;

/** A cluster of which the caller may see everything. */
export function admittedTo(name: string): Admitted {
  return {
    cluster: { name, id: name },
    object: { metadata: { name, uid: name, generation: 1 } },
    standing: { assertSees: () => {}, sees: () => true, may: () => true },
  } as unknown as Admitted;
}

/** Lets everyone in, and leads to this client whatever the cluster. */
export function accessTo(
  client: KubeClient,
): Pick<TenantAccess, 'admit' | 'enter'> {
  return {
    admit: async (_caller, name) => admittedTo(name),
    enter: (admitted, work) =>
      work({ ...admitted, client, streams: client } as Inside),
  };
}
