import { SYNCER_PORT } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type {
  V1NetworkPolicyPeer,
  V1NetworkPolicyPort,
} from '@kubernetes/client-node';
import ipaddr from 'ipaddr.js';
import type { Peer } from '../../../config/networkPoliciesSchema';
import { Kinds, Manifest, manifest } from '../../../kube/objects';
import { podNamespaceOf } from '../../../model/EdgeCluster';
import {
  Component,
  COMPONENT_LABEL,
  SERVER_PORT,
  TUNNEL_PORT,
} from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import type {
  ApiAddresses,
  ClusterPlan,
} from '../../../distributions/Distribution';
import {
  CLIENT_PORT,
  PEER_PORT,
} from '../../../distributions/common/datastore';
import { hostMetadata } from '../../../distributions/common/statefulSet';
import { hasTunnel } from '../../../distributions/tunnel';

type Part = Component | 'helm' | 'kustomize';

/** No `peers` means anyone, and no `ports` means any. */
export interface Rule {
  peers?: V1NetworkPolicyPeer[];
  ports?: V1NetworkPolicyPort[];
}

/** The policy that denies all that no other allows. */
export const DEFAULT_POLICY = 'default';

// Policies only add to each other, so the one that opens DNS must leave kustomize out.
const ALL_BUT_KUSTOMIZE = {
  matchExpressions: [
    { key: COMPONENT_LABEL, operator: 'NotIn', values: ['kustomize'] },
  ],
};

const DNS_PORT = 53;
const EVERYWHERE = ['0.0.0.0/0', '::/0'];
// Clouds serve a node's credentials here. The last is where EC2 does so over IPv6.
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10', 'fd00:ec2::254/128'];

function isIPv6Range(cidr: string): boolean {
  return cidr.includes(':');
}

/** An API server may refuse a range with bits set beyond its prefix. */
function canonical(cidr: string): string {
  const family = isIPv6Range(cidr) ? ipaddr.IPv6 : ipaddr.IPv4;
  return `${family.networkAddressFromCIDR(cidr)}/${cidr.split('/')[1]}`;
}

function selectorOf(part: Part): object {
  return { matchLabels: { [COMPONENT_LABEL]: part } };
}

/** The cluster's own pods of one part. */
function own(part: Part, port?: number): Rule {
  return {
    peers: [{ podSelector: selectorOf(part) }],
    ports: port ? [{ protocol: 'TCP', port }] : undefined,
  };
}

export function peerOf({
  cidr,
  namespace = '',
  podLabels,
}: Peer): V1NetworkPolicyPeer {
  return cidr
    ? { ipBlock: { cidr: canonical(cidr) } }
    : {
        namespaceSelector: {
          matchLabels: { 'kubernetes.io/metadata.name': namespace },
        },
        podSelector: podLabels && { matchLabels: podLabels },
      };
}

export function configured(peer: Peer): Rule {
  return {
    peers: [peerOf(peer)],
    ports: peer.ports?.flatMap(port =>
      ['TCP', 'UDP'].map(protocol => ({ protocol, port })),
    ),
  };
}

export function dnsRules(plan: ClusterPlan, addresses: string[] = []): Rule[] {
  return [
    ...plan.host.networkPolicies.dns,
    ...addresses.map(address => ({
      cidr: `${address}/${isIPv6Range(address) ? 128 : 32}`,
    })),
  ].map(peer => configured({ ports: [DNS_PORT], ...peer }));
}

/** What lies beyond the host: devices, registries, chart repositories, the issuer. */
export function outsideRules(plan: ClusterPlan, hostRanges: string[]): Rule[] {
  const { addressRanges, networkPolicies: config } = plan.host;
  const blocked = new Set(
    [
      ...LINK_LOCAL,
      ...addressRanges,
      ...config.blockedRanges,
      ...hostRanges,
    ].map(canonical),
  );
  const open = EVERYWHERE.filter(cidr => !blocked.has(cidr)).map(
    (cidr): Rule => {
      const except = [...blocked].filter(
        range => isIPv6Range(range) === isIPv6Range(cidr),
      );
      return { peers: [{ ipBlock: { cidr, except } }] };
    },
  );
  return [...open, ...config.egress.map(configured)];
}

/** Opens the outside to servers, workers and Helm. It is one policy, since it changes with the host's nodes. */
function outsidePolicy(plan: ClusterPlan, hostRanges: string[]): Manifest {
  const rules = outsideRules(plan, hostRanges);
  const values: Part[] = ['server', 'worker', 'helm'];
  return manifest(Kinds.NetworkPolicy, hostMetadata(plan, 'outside'), {
    spec: {
      podSelector: {
        matchExpressions: [{ key: COMPONENT_LABEL, operator: 'In', values }],
      },
      policyTypes: ['Egress'],
      egress:
        rules.length > 0
          ? rules.map(({ peers, ports }) => ({ to: peers, ports }))
          : undefined,
    },
  });
}

function policy(
  plan: ClusterPlan,
  part: Part | undefined,
  { ingress, egress }: { ingress?: Rule[]; egress?: Rule[] },
): Manifest {
  return manifest(
    Kinds.NetworkPolicy,
    hostMetadata(plan, part ?? DEFAULT_POLICY),
    {
      spec: {
        podSelector: part ? selectorOf(part) : ALL_BUT_KUSTOMIZE,
        policyTypes: ['Ingress', 'Egress'],
        ingress: ingress?.map(({ peers, ports }) => ({ from: peers, ports })),
        egress: egress?.map(({ peers, ports }) => ({ to: peers, ports })),
      },
    },
  );
}

export const WORKER_API_POLICY = 'worker-api';

export function needsWorkerApiPolicy({ host, spec }: ClusterPlan): boolean {
  return host.networkPolicies.enabled && mostWorkers(spec) > 0;
}

/** Opens the addresses that nodes are sent to. They may be a node's or a balancer's, in a range that is otherwise closed. */
export function workerApiPolicy(
  plan: ClusterPlan,
  { advertised, perServer = [], tunnel }: ApiAddresses,
): Manifest {
  const to = [advertised, ...perServer].map(({ host }) => ({
    ipBlock: { cidr: `${host}/${isIPv6Range(host) ? 128 : 32}` },
  }));
  const ports = [advertised, ...(tunnel ? [tunnel.advertised] : [])].map(
    ({ port }) => ({ protocol: 'TCP', port }),
  );
  return manifest(Kinds.NetworkPolicy, hostMetadata(plan, WORKER_API_POLICY), {
    spec: {
      podSelector: selectorOf('worker'),
      policyTypes: ['Egress'],
      egress: [{ to, ports }],
    },
  });
}

/** The host's API is opened by port alone: its addresses may change while the backend is down, and Cilium matches no node by address. */
function syncerPolicy(plan: ClusterPlan, hostApiPort: number): Manifest {
  const ports = [...new Set([443, hostApiPort])].map(port => ({
    protocol: 'TCP',
    port,
  }));
  return policy(plan, 'syncer', {
    ingress: [own('server', SYNCER_PORT)],
    egress: [own('server', SERVER_PORT), { ports }],
  });
}

/** Closes the namespace to all but DNS, and opens what each part needs. `hostRanges` are the host's own addresses, as far as the backend has found them. */
export function networkPolicies(
  plan: ClusterPlan,
  hostRanges: string[],
  dnsAddresses: string[] = [],
  hostApiPort: number = 6443,
): Manifest[] {
  const {
    enabled,
    workerIngress,
    backend = { namespace: plan.host.namespace },
  } = plan.host.networkPolicies;
  if (!enabled) {
    return [];
  }
  const api = own('server', SERVER_PORT);
  const forNodes = hasTunnel(plan.spec)
    ? [api, own('server', TUNNEL_PORT)]
    : [api];
  const members = own('datastore', PEER_PORT);
  const clients = own('server', CLIENT_PORT);
  const { shared } = plan.spec.workers;
  // The servers call kubelets, and the pods that serve webhooks and aggregated APIs.
  const nodes = shared
    ? [
        own('syncer', SYNCER_PORT),
        configured({ namespace: podNamespaceOf(plan.namespace) }),
      ]
    : [own('worker')];
  return [
    policy(plan, undefined, { egress: dnsRules(plan, dnsAddresses) }),
    policy(plan, 'datastore', {
      ingress: [clients, { ...clients, peers: [peerOf(backend)] }, members],
      egress: [members],
    }),
    policy(plan, 'server', {
      // Calls through a load balancer or node port may seem to come from a node, or from the pod range.
      ingress: forNodes.map(({ ports }) => ({ ports })),
      egress: [own('datastore', CLIENT_PORT), ...nodes],
    }),
    shared
      ? syncerPolicy(plan, hostApiPort)
      : policy(plan, 'worker', {
          ingress: [
            own('server'),
            own('worker'),
            ...workerIngress.map(configured),
          ],
          egress: [...forNodes, own('worker')],
        }),
    policy(plan, 'helm', { egress: [api] }),
    policy(plan, 'kustomize', {}),
    outsidePolicy(plan, hostRanges),
  ];
}
