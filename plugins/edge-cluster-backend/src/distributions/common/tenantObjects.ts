import { isIPv6 } from 'node:net';
import { Kinds, Manifest, manifest } from '../../kube/objects';

import type { TenantPlan } from '../Distribution';

/** Where the tenant's `kubernetes` Service leads. k3s agents also open their tunnels to it. */
export function kubernetesEndpoints({ api }: TenantPlan): Manifest[] {
  const addresses = api.perServer ?? [api.advertised];
  const [{ host, port }] = addresses;
  const ips = addresses.map(address => address.host);
  const name = { name: 'kubernetes', namespace: 'default' };
  const ports = [{ name: 'https', protocol: 'TCP', port }];
  // k3s agents take each slice for the whole list, so there must be no mirrored second slice.
  const unmirrored = { 'endpointslice.kubernetes.io/skip-mirror': 'true' };
  const labels = { 'kubernetes.io/service-name': 'kubernetes' };
  const subsets = [{ addresses: ips.map(ip => ({ ip })), ports }];
  const slice = {
    addressType: isIPv6(host) ? 'IPv6' : 'IPv4',
    endpoints: ips.map(ip => ({
      addresses: [ip],
      conditions: { ready: true },
    })),
    ports,
  };
  return [
    manifest(Kinds.Endpoints, { ...name, labels: unmirrored }, { subsets }),
    manifest(Kinds.EndpointSlice, { ...name, labels }, slice),
  ];
}

/** Both distributions give CoreDNS this name and label. */
export const DNS = { name: 'coredns', labelSelector: 'k8s-app=kube-dns' };
