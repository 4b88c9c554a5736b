/** Everything that the sandbox uses. None of it may be in use on the machine. */
export const sandboxRange = '10.200.0.0/14';

export type HostName = 'default' | 'second';

/** What sets one host apart from the other. */
export interface HostAddresses {
  nodeName: string;
  /** The machine and the node share a /24. */
  machineAddress: string;
  nodeAddress: string;
  loadBalancerRange: string;
  /** The node and its load balancers. */
  outerRange: string;
  /** What the machine routes to this host. */
  routedRange: string;
  podRange: string;
  /** Pods get addresses from the lower half of their range. The upper half has a spare for each. */
  lastPodAddress: string;
  serviceRange: string;
  apiServiceAddress: string;
}

export const podRangeBits = 21;

export const hostAddresses: Record<HostName, HostAddresses> = {
  default: {
    nodeName: 'sandbox',
    machineAddress: '10.200.0.1',
    nodeAddress: '10.200.0.2',
    loadBalancerRange: '10.200.1.0/24',
    outerRange: '10.200.0.0/22',
    // It covers the second host's, so that calls to a stopped one end here and do not leave the machine.
    routedRange: '10.200.0.0/16',
    podRange: `10.201.0.0/${podRangeBits}`,
    lastPodAddress: '10.201.3.254',
    serviceRange: '10.202.0.0/16',
    apiServiceAddress: '10.202.0.1',
  },
  second: {
    nodeName: 'sandbox-second',
    machineAddress: '10.200.4.1',
    nodeAddress: '10.200.4.2',
    loadBalancerRange: '10.200.5.0/24',
    outerRange: '10.200.4.0/22',
    routedRange: '10.200.4.0/22',
    podRange: `10.201.8.0/${podRangeBits}`,
    lastPodAddress: '10.201.11.254',
    serviceRange: '10.203.0.0/16',
    apiServiceAddress: '10.203.0.1',
  },
};

/** A Service with this annotation gets no address, so that a test can give it one. The range is the default host's. */
export const manualLoadBalancers = {
  annotation: 'sandbox.edgecluster.dev/load-balancer',
  value: 'manual',
  range: '10.200.2.0/24',
};

export function spareAddressOf(podAddress: string): string {
  const octets = podAddress.split('.').map(Number);
  octets[2] += 4;
  return octets.join('.');
}
