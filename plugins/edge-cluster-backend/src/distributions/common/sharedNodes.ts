import type { ClusterPlan, Distribution } from '../Distribution';
import type { Flags } from './containers';
import { sharedCoreDns } from './coreDns';
import { DNS, kubernetesEndpoints } from './tenantObjects';

// These would mark and evict every pod while the syncer is down, although the pods keep running.
const NODE_CONTROLLERS = [
  'node-lifecycle-controller',
  'taint-eviction-controller',
];

/** The profile's flags for the controller manager. With shared nodes, they also take some out of its `controllers`. */
export function controllerManagerArgs(
  { spec, profile }: ClusterPlan,
  controllers: string,
): Flags {
  const flags = profile.serverArgs.controllerManager;
  // The first entry that names a controller decides.
  const list = [
    ...NODE_CONTROLLERS.map(name => `-${name}`),
    flags.controllers ?? controllers,
  ];
  return spec.workers.shared ? { ...flags, controllers: list.join() } : flags;
}

/** No node joins a cluster with shared nodes, so DNS is all that it needs of a distribution's system objects. */
export function withSharedNodes(distribution: Distribution): Distribution {
  return {
    ...distribution,
    needsAddressPerServer: false,
    bootstrap: plan => ({
      ApiEndpointsApplied: kubernetesEndpoints(plan),
      DnsApplied: sharedCoreDns(plan),
    }),
    systemDeployments: () => [DNS],
  };
}
