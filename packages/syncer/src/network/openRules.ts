// NetworkPolicies only add to each other. So a cluster's own rule is cut down to what the platform leaves open.
import type {
  V1IPBlock,
  V1NetworkPolicyPeer,
  V1NetworkPolicyPort,
} from '@kubernetes/client-node';
import ipaddr from 'ipaddr.js';
import type { PolicyRule } from '../kube/objects.ts';

function contains(outer: string, inner: string): boolean {
  const [network, bits] = ipaddr.parseCIDR(outer);
  const [address, innerBits] = ipaddr.parseCIDR(inner);
  return (
    network.kind() === address.kind() &&
    bits <= innerBits &&
    address.match(network, bits)
  );
}

/** The addresses that are in both blocks, if there are any. */
export function commonBlock(a: V1IPBlock, b: V1IPBlock): V1IPBlock | undefined {
  const cidr = [a.cidr, b.cidr].find(
    each => contains(a.cidr, each) && contains(b.cidr, each),
  );
  const excepted = [...new Set([...(a.except ?? []), ...(b.except ?? [])])];
  return cidr && !excepted.some(range => contains(range, cidr))
    ? { cidr, except: excepted.filter(range => contains(cidr, range)) }
    : undefined;
}

/** Undefined means every port. The platform's rules name single ports by number. */
function commonPorts(
  open?: V1NetworkPolicyPort[],
  asked?: V1NetworkPolicyPort[],
): V1NetworkPolicyPort[] | undefined {
  if (!open?.length || !asked?.length) {
    return [open, asked].find(ports => ports?.length);
  }
  return open.filter(({ protocol, port: number }) =>
    asked.some(
      ({ port, endPort = port, ...each }) =>
        each.protocol === protocol &&
        (port === undefined ||
          (Number(port) <= Number(number) &&
            Number(number) <= Number(endPort))),
    ),
  );
}

/** Whether these peers stand for everyone, pods included. */
export function isEveryone(peers: V1NetworkPolicyPeer[] = []): boolean {
  return (
    peers.length === 0 ||
    peers.some(
      ({ ipBlock }) => ipBlock?.cidr === '0.0.0.0/0' && !ipBlock.except?.length,
    )
  );
}

/** The part of the `open` egress rules that a rule allows by its address ranges, or by naming no peer. */
export function openEgress(rule: PolicyRule, open: PolicyRule[]): PolicyRule[] {
  const blocks = (rule.to ?? []).flatMap(({ ipBlock }) => ipBlock ?? []);
  return open.flatMap(each => {
    const ports = commonPorts(each.ports, rule.ports);
    const common = each.to?.length
      ? each.to.flatMap(({ ipBlock }) =>
          blocks.flatMap(
            block => (ipBlock && commonBlock(ipBlock, block)) ?? [],
          ),
        )
      : blocks;
    const to = isEveryone(rule.to)
      ? each.to
      : common.map(ipBlock => ({ ipBlock }));
    // An empty list would mean everything.
    return to?.length === 0 || ports?.length === 0 ? [] : [{ to, ports }];
  });
}
