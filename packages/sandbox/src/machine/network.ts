import ipaddr from 'ipaddr.js';
import { existsSync } from 'node:fs';
import { programPath } from '../common/files.ts';
import { run } from '../common/run.ts';
import {
  machineAddress,
  nodeAddress,
  routedRange,
  sandboxRange,
} from '../host/addresses.ts';

export const networkNamespace = 'edge-cluster-sandbox';
const machineLink = 'ec-sandbox';
const uplink = 'uplink';

export interface Route {
  dst: string;
  dev?: string;
}

/** Finds a route of the machine's that the sandbox's addresses would clash with. */
export function findClash(routes: Route[]): Route | undefined {
  const [ours, ourBits] = ipaddr.IPv4.parseCIDR(sandboxRange);
  return routes.find(({ dst, dev }) => {
    if (dst === 'default' || dev === machineLink) return false;
    const [theirs, bits] = ipaddr.IPv4.parseCIDR(
      dst.includes('/') ? dst : `${dst}/32`,
    );
    // VPNs spell a default route as two halves of the address space.
    return bits > 1 && ours.match(theirs, Math.min(bits, ourBits));
  });
}

function ip(words: string): Promise<string> {
  return run(programPath('ip'), words.split(' '));
}

export async function checkAddressesAreFree(): Promise<void> {
  const clash = findClash(
    JSON.parse(await ip('-json -4 route show table all')) as Route[],
  );
  if (clash) {
    throw new Error(
      `Remove the route to ${clash.dst} (${
        clash.dev ?? 'no device'
      }), or pass --context NAME: the sandbox needs ${sandboxRange}.`,
    );
  }
}

/** Makes a network that the machine can call into, and that can call nothing outside. */
export async function createNetwork(): Promise<void> {
  const inside = `netns exec ${networkNamespace}`;
  const iptables = programPath('iptables');
  await ip(`netns add ${networkNamespace}`);
  for (const chain of ['OUTPUT', 'FORWARD']) {
    // The mangle table comes before any rule of kube-proxy's that accepts a packet.
    await ip(
      `${inside} ${iptables} -t mangle -A ${chain} -o ${uplink} -m conntrack --ctdir ORIGINAL -j DROP`,
    );
  }
  await ip(
    `link add ${machineLink} type veth peer name ${uplink} netns ${networkNamespace}`,
  );
  for (const command of [
    'link set lo up',
    `address add ${nodeAddress}/24 dev ${uplink}`,
    `link set ${uplink} up`,
    // Kubernetes needs a default route. This one leads to a bridge with no ports.
    'link add nowhere type bridge',
    'link set nowhere up',
    `route add default dev nowhere src ${nodeAddress}`,
  ]) {
    await ip(`-netns ${networkNamespace} ${command}`);
  }
  await ip(`address add ${machineAddress}/24 dev ${machineLink}`);
  await ip(`link set ${machineLink} up`);
  await ip(`route add ${routedRange} via ${nodeAddress}`);
}

export async function removeNetwork(): Promise<void> {
  // The link takes its peer and the machine's routes with it.
  if (existsSync(`/sys/class/net/${machineLink}`))
    await ip(`link delete ${machineLink}`);
  if (existsSync(`/run/netns/${networkNamespace}`))
    await ip(`netns delete ${networkNamespace}`);
}
