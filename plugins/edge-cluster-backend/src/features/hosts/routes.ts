import type { HOST_ROUTES } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import type { HostService } from './HostService';

export function hostHandlers(hosts: HostService): Handlers<typeof HOST_ROUTES> {
  return { checkHost: ({ caller, host }) => hosts.check(caller, host) };
}
