// Turns NetworkPolicies into nftables rules. Like Calico and kube-router, they judge a
// connection after a Service's address has been rewritten, and a range also covers pods.
// Like Calico, they also judge a pod's connections to its own node.
import { chartPort } from '../charts/chartRepository.ts';
import type { KubeObject } from '../common/kubernetes.ts';
import { devicesNamespace } from '../devices/devicesNamespace.ts';
import { spareAddressOf } from './addresses.ts';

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

interface Container {
  ports?: { name?: string; protocol: string; containerPort: number }[];
}

export interface Pod extends KubeObject {
  spec: { containers: Container[]; initContainers?: Container[] };
}

/** A pod that has a network of its own now. */
export interface AddressedPod extends Pod {
  address: string;
}

export interface NetworkState {
  namespaces: KubeObject[];
  pods: AddressedPod[];
  policies: Policy[];
  nodeAddress: string;
  /** The pod ranges of other hosts. They lie next to this one's, but stand for a network elsewhere. */
  foreignRanges: string[];
}

const egress = {
  type: 'Egress',
  rules: 'egress',
  own: 'saddr',
  other: 'daddr',
} as const;
const ingress = {
  type: 'Ingress',
  rules: 'ingress',
  own: 'daddr',
  other: 'saddr',
} as const;
const passages = [
  { ...egress, hook: 'forward' },
  { ...ingress, hook: 'forward' },
  { ...egress, hook: 'input' },
];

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

/** The match for a set, or none if it is empty. */
function oneOf(key: string, items: string[]): string[] {
  return items.length > 0
    ? [`${key} { ${[...new Set(items)].join(', ')} }`]
    : [];
}

function addressesIn(
  namespaces: (string | undefined)[],
  selector: Selector,
  { pods }: NetworkState,
): string[] {
  return pods
    .filter(pod => namespaces.includes(pod.metadata.namespace))
    .filter(pod => selects(selector, pod))
    .map(({ address }) => address);
}

/** A device is a pod that stands for a machine beyond the host, so no exception for the host's ranges is meant for it. */
function outsiders({ pods, foreignRanges }: NetworkState): string[] {
  const devices = pods
    .filter(({ metadata }) => metadata.namespace === devicesNamespace)
    .map(({ address }) => address);
  return [...foreignRanges, ...devices, ...devices.map(spareAddressOf)];
}

/** DNS stands for pods in kube-system, and the chart server for a repository beyond the host. */
function nodeServices({ nodeAddress }: NetworkState): string[] {
  return ['udp dport 53', `tcp dport { 53, ${chartPort} }`].map(
    service => `ip daddr ${nodeAddress} ${service} accept`,
  );
}

/** The match for one peer's addresses, or none if it has no IPv4 address. */
function peerMatches(
  { podSelector = {}, namespaceSelector, ipBlock }: Peer,
  field: string,
  policy: Policy,
  state: NetworkState,
): string[] {
  if (ipBlock) {
    const { cidr, except = [] } = ipBlock;
    const excepted = except.map(range => ` ip ${field} != ${range}`).join('');
    const beyond = cidr === '0.0.0.0/0' ? outsiders(state) : [];
    return cidr.includes(':')
      ? []
      : [cidr + excepted, ...beyond].map(match => `ip ${field} ${match}`);
  }
  const names = namespaceSelector
    ? state.namespaces
        .filter(namespace => selects(namespaceSelector, namespace))
        .map(({ metadata }) => metadata.name)
    : [policy.metadata.namespace];
  return oneOf(`ip ${field}`, addressesIn(names, podSelector, state));
}

/** A port's name means whatever number the pod that is called gives it. */
function portMatches(
  { protocol, port, endPort }: Port,
  { pods }: NetworkState,
): string[] {
  const name = protocol.toLowerCase();
  if (port === undefined) return [`meta l4proto ${name}`];
  if (typeof port === 'number')
    return [`${name} dport ${endPort ? `${port}-${endPort}` : port}`];
  const targets = pods.flatMap(({ address, spec }) =>
    [...spec.containers, ...(spec.initContainers ?? [])]
      .flatMap(({ ports = [] }) => ports)
      .filter(each => each.name === port && each.protocol === protocol)
      .map(({ containerPort }) => `${address} . ${containerPort}`),
  );
  return oneOf(`ip daddr . ${name} dport`, targets);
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
  const services = ports?.flatMap(port => portMatches(port, state)) ?? [''];
  return peers.flatMap(peer => services.map(service => `${peer} ${service}`));
}

/** A script for `nft` that replaces the whole table at once. */
export function policyRules(state: NetworkState): string {
  const chains = passages.map(({ type, rules, own, other, hook }) => {
    const policies = state.policies.filter(({ spec }) =>
      spec.policyTypes.includes(type),
    );
    const selectedBy = ({ metadata, spec }: Policy): string[] =>
      addressesIn([metadata.namespace], spec.podSelector, state);
    const accepts = policies.flatMap(policy =>
      oneOf(`ip ${own}`, selectedBy(policy)).flatMap(subjects =>
        (policy.spec[rules] ?? [])
          .flatMap(rule => allowed(rule, other, policy, state))
          .map(match => `${subjects} ${match} accept`),
      ),
    );
    const drops = oneOf(`ip ${own}`, policies.flatMap(selectedBy)).map(
      subjects => `${subjects} drop`,
    );
    // Each direction has a base chain of its own, so a packet must pass both.
    return [
      `chain ${hook}_${rules} {`,
      `type filter hook ${hook} priority -10;`,
      'ct state established,related accept',
      ...(hook === 'input' ? nodeServices(state) : []),
      ...accepts,
      ...drops,
      '}',
    ].join('\n');
  });
  const table = 'table ip policies';
  return [table, `delete ${table}`, `${table} {`, ...chains, '}\n'].join('\n');
}
