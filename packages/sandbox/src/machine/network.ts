import ipaddr from 'ipaddr.js';
import { existsSync } from 'node:fs';
import { programPath } from '../common/files.ts';
import { run } from '../common/run.ts';
import {
  hostAddresses,
  type HostName,
  sandboxRange,
} from '../host/addresses.ts';
import { machineNames } from './machineNames.ts';

const uplink = 'uplink';
/** Each host's end of the link between the two. */
const peerLink = 'peer';

export interface Route {
  dst: string;
  dev?: string;
}

/** Finds a route of the machine's that the sandbox's addresses would clash with. */
export function findClash(routes: Route[]): Route | undefined {
  const [ours, ourBits] = ipaddr.IPv4.parseCIDR(sandboxRange);
  const ourLinks = Object.values(machineNames).map(({ link }) => link);
  return routes.find(({ dst, dev }) => {
    if (dst === 'default' || ourLinks.includes(dev ?? '')) return false;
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

function hasNamespace(name: HostName): boolean {
  return existsSync(`/run/netns/${machineNames[name].sandbox}`);
}

async function routeToPeer(from: HostName, to: HostName): Promise<void> {
  const inside = `-netns ${machineNames[from].sandbox}`;
  const { nodeAddress, outerRange, podRange } = hostAddresses[to];
  await ip(`${inside} link set ${peerLink} up`);
  // Pods too: a tenant's API server calls its devices' kubelets directly.
  for (const range of [outerRange, podRange]) {
    await ip(
      `${inside} route add ${range} via ${nodeAddress} dev ${peerLink} onlink src ${hostAddresses[from].nodeAddress}`,
    );
  }
}

/** Joins the hosts directly, so that neither calls through the machine. */
async function linkHosts(): Promise<void> {
  await ip(
    `-netns ${machineNames.default.sandbox} link add ${peerLink} type veth peer name ${peerLink} netns ${machineNames.second.sandbox}`,
  );
  await routeToPeer('default', 'second');
  await routeToPeer('second', 'default');
}

/** Makes a network that the machine can call into, and that can call nothing but the other host. */
export async function createNetwork(name: HostName): Promise<void> {
  const { sandbox: networkNamespace, link: machineLink } = machineNames[name];
  const { machineAddress, nodeAddress, routedRange } = hostAddresses[name];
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
  if (hasNamespace('default') && hasNamespace('second')) await linkHosts();
}

export async function removeNetwork(name: HostName): Promise<void> {
  const { sandbox: networkNamespace, link: machineLink } = machineNames[name];
  // The link takes its peer and the machine's routes with it.
  if (existsSync(`/sys/class/net/${machineLink}`))
    await ip(`link delete ${machineLink}`);
  if (!hasNamespace(name)) return;
  // The kernel clears a namespace only later, and a quick restart would find this link still there.
  await ip(`-netns ${networkNamespace} link delete ${peerLink}`).catch(() => {
    // There is none with one host.
  });
  await ip(`netns delete ${networkNamespace}`);
}
