import type { HostName } from '../host/addresses.ts';

/** What a host's things are called on the machine. */
export interface MachineNames {
  /** Of its network namespace, its cgroup and its run record. */
  sandbox: string;
  /** The machine's end of its link. */
  link: string;
}

export const machineNames: Record<HostName, MachineNames> = {
  default: { sandbox: 'edge-cluster-sandbox', link: 'ec-sandbox' },
  second: { sandbox: 'edge-cluster-sandbox-second', link: 'ec-second' },
};
