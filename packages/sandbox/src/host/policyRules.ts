// Turns NetworkPolicies into nftables rules. Like Calico and kube-router, they judge a
// connection after a Service's address has been rewritten, and a range also covers pods.
import type { KubeObject } from '../common/kubernetes.ts';

type Labels = Record<string, string>;

interface Selector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

interface Peer {
  podSelector?: Selector;
  namespaceSelector?: Selector;
  ipBlock?: { cidr: string; except?: string[] };
}

interface Port {
  protocol: string;
  port?: number | string;
  endPort?: number;
}

interface Rule {
  from?: Peer[];
  to?: Peer[];
  ports?: Port[];
}

export interface Policy extends KubeObject {
  spec: {
    podSelector: Selector;
    policyTypes: string[];
    ingress?: Rule[];
    egress?: Rule[];
  };
}

export interface Pod extends KubeObject {
  spec: { hostNetwork?: boolean };
  status: { phase?: string; podIP?: string };
}

export interface NetworkState {
  namespaces: KubeObject[];
  pods: Pod[];
  policies: Policy[];
}

const directions = [
  { type: 'Egress', rules: 'egress', own: 'saddr', other: 'daddr' },
  { type: 'Ingress', rules: 'ingress', own: 'daddr', other: 'saddr' },
] as const;

function selects(
  { matchLabels = {}, matchExpressions = [] }: Selector,
  { metadata: { labels = {} } }: KubeObject,
): boolean {
  return (
    Object.entries(matchLabels).every(
      ([key, value]) => labels[key] === value,
    ) &&
    matchExpressions.every(({ key, operator, values }) => {
      const holds = values ? values.includes(labels[key]) : key in labels;
      return holds === ['In', 'Exists'].includes(operator);
    })
  );
}

/** The match for one peer's addresses, or none if it has no IPv4 address. */
function peerMatches(
  { podSelector = {}, namespaceSelector, ipBlock }: Peer,
  field: string,
  policy: Policy,
  { namespaces, pods }: NetworkState,
): string[] {
  if (ipBlock) {
    const { cidr, except = [] } = ipBlock;
    const excepted = except.map(range => ` ip ${field} != ${range}`).join('');
    return cidr.includes(':') ? [] : [`ip ${field} ${cidr}${excepted}`];
  }
  const names = namespaceSelector
    ? namespaces
        .filter(namespace => selects(namespaceSelector, namespace))
        .map(({ metadata }) => metadata.name)
    : [policy.metadata.namespace];
  const addresses = pods
    .filter(pod => names.includes(pod.metadata.namespace))
    .filter(pod => selects(podSelector, pod))
    .map(({ status }) => status.podIP);
  return addresses.length > 0
    ? [`ip ${field} { ${addresses.join(', ')} }`]
    : [];
}

/** A port that is given by name opens nothing here. */
function portMatches({ protocol, port, endPort }: Port): string[] {
  const name = protocol.toLowerCase();
  if (typeof port === 'string') return [];
  if (port === undefined) return [`meta l4proto ${name}`];
  return [`${name} dport ${endPort ? `${port}-${endPort}` : port}`];
}

function allowed(
  { from, to, ports }: Rule,
  field: string,
  policy: Policy,
  state: NetworkState,
): string[] {
  const peers = (from ?? to)?.flatMap(peer =>
    peerMatches(peer, field, policy, state),
  ) ?? [''];
  const services = ports?.flatMap(portMatches) ?? [''];
  return peers.flatMap(peer => services.map(service => `${peer} ${service}`));
}

/** A script for `nft` that replaces the whole table at once. */
export function policyRules(given: NetworkState): string {
  const pods = given.pods.filter(
    ({ spec, status }) =>
      status.podIP &&
      !spec.hostNetwork &&
      !['Succeeded', 'Failed'].includes(status.phase ?? ''),
  );
  const state = { ...given, pods };
  const chains = directions.map(({ type, rules, own, other }) => {
    const lines = pods.flatMap(pod => {
      const subject = `ip ${own} ${pod.status.podIP}`;
      const policies = state.policies.filter(
        ({ metadata, spec }) =>
          metadata.namespace === pod.metadata.namespace &&
          spec.policyTypes.includes(type) &&
          selects(spec.podSelector, pod),
      );
      const accepts = policies
        .flatMap(policy =>
          (policy.spec[rules] ?? []).flatMap(rule =>
            allowed(rule, other, policy, state),
          ),
        )
        .map(match => `${subject} ${match} accept`);
      return policies.length > 0 ? [...accepts, `${subject} drop`] : [];
    });
    // Each direction has a base chain of its own, so a packet must pass both.
    return [
      `chain ${rules} {`,
      'type filter hook forward priority -10;',
      'ct state established,related accept',
      ...lines,
      '}',
    ].join('\n');
  });
  const table = 'table ip policies';
  return [table, `delete ${table}`, `${table} {`, ...chains, '}\n'].join('\n');
}
