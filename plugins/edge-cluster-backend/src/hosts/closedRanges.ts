import type { V1Node } from '@kubernetes/client-node';
import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';
import type { HostNetwork } from './HostNetwork';

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

// A host does not tell its whole pod range. These are the usual sizes of one, so the guess holds as nodes and pods come and go.
const POD_RANGE_BITS = { ipv4: 16, ipv6: 48 };

/** Leaves out names, and loopback, which in a pod is the pod itself. */
function singles(addresses: string[]): Range[] {
  return addresses
    .filter(address => isIP(address))
    .map(address => ipaddr.parse(address))
    .filter(address => address.range() !== 'loopback')
    .map(address => [address, address.kind() === 'ipv4' ? 32 : 128]);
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
  const known = configured.map(range => ipaddr.parseCIDR(range));
  const isNew = (range: Range): boolean =>
    !known.some(other => covers(other, range));
  const pods = [
    ...nodes
      .flatMap(({ spec }) => spec?.podCIDRs ?? [])
      .map(range => ipaddr.parseCIDR(range)),
    ...singles(network.podAddresses),
    // A host before 1.33 has no ServiceCIDRs, so there its Service range is guessed in the same way.
    ...singles(network.dnsAddresses ?? []),
  ];
  known.push(
    ...network.serviceRanges
      .map(range => ipaddr.parseCIDR(range))
      .filter(isNew),
  );
  for (const range of pods) {
    if (isNew(range)) {
      known.push(widened(range));
    }
  }
  const machines = singles([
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
