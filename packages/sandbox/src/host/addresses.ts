/** Everything that the sandbox uses. None of it may be in use on the machine. */
export const sandboxRange = '10.200.0.0/14';

/** The one range that the machine routes into the sandbox: nodes and load balancers. */
export const routedRange = '10.200.0.0/16';

/** The machine and the host's node share this /24. Further hosts can take 10.200.3.0 upwards. */
export const machineAddress = '10.200.0.1';
export const nodeAddress = '10.200.0.2';

export const loadBalancerRange = '10.200.1.0/24';

/** A Service with this annotation gets no address, so that a test can give it one from this range. */
export const manualLoadBalancers = {
  annotation: 'sandbox.edgecluster.dev/load-balancer',
  value: 'manual',
  range: '10.200.2.0/24',
};

export const podRangeBits = 21;
export const podRange = `10.201.0.0/${podRangeBits}`;
/** Pods get addresses from the lower half of their range. The upper half has a spare for each. */
export const lastPodAddress = '10.201.3.254';

export function spareAddressOf(podAddress: string): string {
  const octets = podAddress.split('.').map(Number);
  octets[2] += 4;
  return octets.join('.');
}

export const serviceRange = '10.202.0.0/16';
export const apiServiceAddress = '10.202.0.1';

export const nodeName = 'sandbox';
export const apiUrl = `https://${nodeAddress}:6443`;
