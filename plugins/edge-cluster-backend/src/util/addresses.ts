import ipaddr from 'ipaddr.js';
import { isIPv4, isIPv6 } from 'node:net';

/** A DNS name or IP address, and a port. */
export interface HostPort {
  host: string;
  port: number;
}

export function httpsUrl({ host, port }: HostPort): string {
  return `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** The address at `offset` (below 256) from the start of an IPv4 range. */
export function addressInRange(cidr: string, offset: number): string {
  const bytes = ipaddr.IPv4.networkAddressFromCIDR(cidr).toByteArray();
  bytes[3] += offset;
  return bytes.join('.');
}

export function rangesOverlap(a: string, b: string): boolean {
  const [first, firstPrefix] = ipaddr.parseCIDR(a);
  const [second, secondPrefix] = ipaddr.parseCIDR(b);
  return (
    first.kind() === second.kind() &&
    first.match(second, Math.min(firstPrefix, secondPrefix))
  );
}

/** Whether this is an IPv4 address that other machines could reach, as Endpoints require. */
export function isRoutableIPv4(address: string): boolean {
  return (
    isIPv4(address) &&
    !['unspecified', 'loopback', 'linkLocal', 'multicast'].includes(
      ipaddr.parse(address).range(),
    )
  );
}
