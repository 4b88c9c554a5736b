import { needsServerAddresses } from '../../../distributions/common/serverAddresses';
import { apiPortOf } from '../../../distributions/planOf';
import { tunnelPortOf } from '../../../distributions/tunnel';
import type { Host } from '../../../hosts/Host';
import type { HostFacts, HostService } from '../../../hosts/HostFacts';
import { DEFAULT_API_PORT } from '../../../model/names';
import {
  type Candidate,
  fail,
  pass,
  residents,
  unreadable,
  type Verdict,
  warn,
} from './Check';
import { isOnCloud } from './room';

// A cloud's balancer has its address well within this.
const NO_ADDRESS_MS = 5 * 60_000;
const USE_NODE_PORT = 'Use NodePort exposure';

/** The host's LoadBalancer Services of the class that clusters get. */
function balancersOf(
  { config }: Host,
  { services = [] }: HostFacts,
): HostService[] {
  const { loadBalancerClass } = config.exposure;
  // A cloud's controller may give a Service without a class its own.
  return services.filter(
    ({ balancer }) =>
      balancer &&
      (!loadBalancerClass || balancer.className === loadBalancerClass),
  );
}

function addressesOf(services: HostService[]): string[] {
  return services.flatMap(({ balancer }) => balancer?.addresses ?? []);
}

/** Whether the balancer uses the nodes' addresses, as k3s's ServiceLB does. Assumed on k3s until it gives one out. */
export function usesNodeAddresses(host: Host, facts: HostFacts): boolean {
  const { nodes = [] } = facts;
  const given = addressesOf(balancersOf(host, facts));
  return given.length > 0
    ? nodes.some(({ addresses }) =>
        addresses.some(each => given.includes(each)),
      )
    : !host.config.exposure.loadBalancerClass &&
        nodes.some(({ provider }) => provider === 'k3s');
}

/** The first of these addresses at which the host's own API may listen. */
export function hostApiAddress(
  { nodes = [] }: HostFacts,
  given: string[],
): string | undefined {
  return nodes
    .filter(({ labels }) => 'node-role.kubernetes.io/control-plane' in labels)
    .flatMap(({ addresses }) => addresses)
    .find(address => given.includes(address));
}

export function hostApiClash(port: number): string {
  return `The host's load balancer answers at its nodes' own addresses, where the port ${port} is that of the host's API. ${USE_NODE_PORT}, or set another apiPort in the profile.`;
}

export function checkLoadBalancer({ host, facts, spec }: Candidate): Verdict {
  if (spec.exposure.type !== 'LoadBalancer') {
    return pass(`${spec.exposure.type} exposure needs no load balancer.`);
  }
  if (!facts.services) {
    return unreadable('Services');
  }
  if (usesNodeAddresses(host, facts)) {
    return warn(
      "The host's load balancer answers at its nodes' own addresses, as that of k3s does, so it has room for one cluster on each port. Set the host's exposure.type to NodePort.",
    );
  }
  const balancers = balancersOf(host, facts);
  if (addressesOf(balancers).length > 0) {
    return pass('The host gives LoadBalancer Services their addresses.');
  }
  // Every cloud has a load balancer, so there a missing address is that one Service's fault.
  const isStuck =
    !isOnCloud(facts) &&
    balancers.some(
      ({ balancer, createdAt }) =>
        balancer?.className === host.config.exposure.loadBalancerClass &&
        Date.now() - Date.parse(createdAt) > NO_ADDRESS_MS,
    );
  return isStuck
    ? fail(
        `No LoadBalancer Service of the host has an address, and one has waited for over five minutes. ${USE_NODE_PORT}, or install a load balancer.`,
      )
    : warn(
        "No LoadBalancer Service of the host has an address, so it may have no load balancer. If it has none, set the host's exposure.type to NodePort.",
      );
}

/** A cluster that has just been accepted counts, although the facts do not show its Service yet. */
function isPortTaken(candidate: Candidate, port: number): boolean {
  const { host, facts } = candidate;
  return (
    residents(candidate).some(
      ({ cluster: { status }, spec, profile = {} }) =>
        spec.exposure.type === 'LoadBalancer' &&
        [
          apiPortOf(profile, status ? status.defaultApiPort : DEFAULT_API_PORT),
          tunnelPortOf(spec, profile),
        ].includes(port),
    ) || balancersOf(host, facts).some(({ ports }) => ports.includes(port))
  );
}

export function checkPorts(candidate: Candidate): Verdict {
  const { host, facts, spec, distribution, apiPort, isWarm } = candidate;
  if (
    isWarm ||
    spec.exposure.type !== 'LoadBalancer' ||
    !usesNodeAddresses(host, facts)
  ) {
    return pass('Each cluster gets an address or a port of its own.');
  }
  if (apiPort === host.apiPort) {
    return fail(hostApiClash(apiPort));
  }
  const shared = "The host's load balancer answers at its nodes' own addresses";
  if (needsServerAddresses(distribution, spec)) {
    return fail(
      `${shared}, but each server of ${spec.distribution} needs an address of its own. Set servers to 1.`,
    );
  }
  const taken = [apiPort, tunnelPortOf(spec, candidate.profile)].find(
    port => port && (port === host.apiPort || isPortTaken(candidate, port)),
  );
  // Anyone who may create a cluster reads this message, so it does not name the other Service.
  return taken
    ? fail(
        `${shared}, where another Service has the port ${taken}. ${USE_NODE_PORT}.`,
      )
    : pass(`The port ${apiPort} is free on the host's nodes.`);
}
