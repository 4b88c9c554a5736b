import { needsServerAddresses } from '../distributions/common/serverAddresses';
import type { Host } from '../hosts/Host';
import type { HostFacts, HostService } from '../hosts/HostFacts';
import {
  fail,
  pass,
  unreadable,
  warn,
  type Candidate,
  type Verdict,
} from './Check';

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

/** Whether the balancer answers at the nodes' own addresses, as k3s's ServiceLB does. Until it has given out any, a k3s host is taken to have that one. */
function usesNodeAddresses(host: Host, facts: HostFacts): boolean {
  const { nodes = [] } = facts;
  const given = addressesOf(balancersOf(host, facts));
  return given.length > 0
    ? nodes.some(({ addresses }) =>
        addresses.some(each => given.includes(each)),
      )
    : !host.config.exposure.loadBalancerClass &&
        nodes.some(({ provider }) => provider === 'k3s');
}

/** Whether a LoadBalancer Service on the port of the host's API would catch that API's connections. `address` is the one that it has had. */
export function shadowsHostApi(
  host: Host,
  facts: HostFacts,
  address: string | undefined,
): boolean {
  return address
    ? (facts.nodes ?? []).some(
        ({ labels, addresses }) =>
          'node-role.kubernetes.io/control-plane' in labels &&
          addresses.includes(address),
      )
    : usesNodeAddresses(host, facts);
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
  const stuck = balancers.find(
    ({ createdAt }) => Date.now() - Date.parse(createdAt) > NO_ADDRESS_MS,
  );
  return stuck
    ? fail(
        `No LoadBalancer Service of the host has an address, and ${stuck.namespace}/${stuck.name} has waited since ${stuck.createdAt}. ${USE_NODE_PORT}, or install a load balancer.`,
      )
    : warn(
        "No LoadBalancer Service of the host has an address, so it may have no load balancer. If it has none, set the host's exposure.type to NodePort.",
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
  const rival = balancersOf(host, facts).find(({ ports }) =>
    ports.includes(apiPort),
  );
  return rival
    ? fail(
        `${shared}, where the Service ${rival.namespace}/${rival.name} has the port ${apiPort}. ${USE_NODE_PORT}.`,
      )
    : pass(`The port ${apiPort} is free on the host's nodes.`);
}
