import type { V1Node } from '@kubernetes/client-node';
import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';
import type { HostNetwork } from './HostNetwork';

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

// A host does not publish its whole pod range, so it is guessed from these usual prefix lengths.
const POD_RANGE_BITS = { ipv4: 16, ipv6: 48 };

/** A range for each address. DNS names are left out, and so is loopback, which is the pod itself. */
function addressRanges(addresses: string[]): Range[] {
  return addresses
    .filter(address => isIP(address))
    .map(address => ipaddr.parse(address))
    .filter(address => address.range() !== 'loopback')
    .map(address => [address, address.kind() === 'ipv4' ? 32 : 128]);
}

function parsed(ranges: string[]): Range[] {
  return ranges.map(range => ipaddr.parseCIDR(range));
}

function widened([address, bits]: Range): Range {
  return [address, Math.min(bits, POD_RANGE_BITS[address.kind()])];
}

function covers([base, bits]: Range, [address, ownBits]: Range): boolean {
  return (
    base.kind() === address.kind() &&
    bits <= ownBits &&
    address.match(base, bits)
  );
}

function textOf([address, bits]: Range): string {
  const family = address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
  return `${family.networkAddressFromCIDR(`${address}/${bits}`)}/${bits}`;
}

/** What a cluster must not call besides the `configured` ranges: the host's Services, pods, nodes and API. The order is fixed. */
export function closedRanges(
  configured: string[],
  network: HostNetwork,
  nodes: Array<Pick<V1Node, 'spec' | 'status'>>,
): string[] {
  const known = parsed(configured);
  const isNew = (range: Range): boolean =>
    !known.some(other => covers(other, range));
  const pods = [
    ...parsed(nodes.flatMap(({ spec }) => spec?.podCIDRs ?? [])),
    ...addressRanges(network.podAddresses),
    // A host before 1.33 has no ServiceCIDRs, so there its Service range is guessed in the same way.
    ...addressRanges(network.dnsAddresses ?? []),
  ];
  known.push(...parsed(network.serviceRanges).filter(isNew));
  for (const range of pods) {
    if (isNew(range)) {
      known.push(widened(range));
    }
  }
  const machines = addressRanges([
    ...nodes
      .flatMap(({ status }) => status?.addresses ?? [])
      .map(({ address }) => address),
    ...(network.apiEndpoints ?? []),
    ...network.dialAddresses,
  ]).filter(isNew);
  return [
    ...new Set([...known.slice(configured.length), ...machines].map(textOf)),
  ].sort();
}
