import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ClusterSettings } from '../join.ts';
import type { Options } from '../Options.ts';
import { defaultDataDir } from '../runtime.ts';
import { parseToken } from '../token.ts';

export interface ServerSettings {
  dataDir: string;
  kubeconfigPath: string;
  port: number;
  password: string;
  agentPassword: string;
  datastoreUrls: string[];
  serviceCidr: string;
  apiServiceIp: string;
  cluster: ClusterSettings;
}

const choices: Record<string, string[]> = {
  'flannel-backend': ['vxlan', 'host-gw', 'wireguard-native', 'none'],
  'egress-selector-mode': ['agent', 'cluster', 'pod', 'disabled'],
  disable: [
    'coredns',
    'servicelb',
    'traefik',
    'local-storage',
    'metrics-server',
    'runtimes',
  ],
};

function checkChoices(options: Options): void {
  for (const [key, allowed] of Object.entries(choices)) {
    const wrong = options
      .text(key)
      ?.split(',')
      .find(value => value !== '' && !allowed.includes(value));
    if (wrong)
      throw new Error(
        `${key} must be one of ${allowed.join(', ')}, not "${wrong}"`,
      );
  }
  const badName = options
    .items('tls-san')
    .find(name => !isIP(name) && !/^[-.*\w]+$/.test(name));
  if (badName !== undefined)
    throw new Error(
      `tls-san "${badName}" is neither an address nor a DNS name`,
    );
}

/** The stand-in has one mode. It refuses the others rather than pretend. */
function checkMode(options: Options): void {
  if (!options.isOn('disable-agent'))
    throw new Error('the stand-in runs only servers with disable-agent');
  const unsupported = [
    'server',
    'cluster-init',
    'cluster-reset',
    'secrets-encryption',
  ].find(key => (options.text(key) ?? 'false') !== 'false');
  if (unsupported)
    throw new Error(`${unsupported} must not be set on a stateless server`);
  if (
    !options
      .list('kube-apiserver-arg')
      .some(arg => /^-*endpoint-reconciler-type=none$/.test(arg))
  ) {
    throw new Error(
      'the stand-in advertises no address, so it needs kube-apiserver-arg endpoint-reconciler-type=none',
    );
  }
}

function passwordOf(options: Options, key: string): string | undefined {
  const text = options.secret(key);
  if (!text) return undefined;
  const { kind, secret } = parseToken(text);
  if (kind === 'bootstrap')
    throw new Error(`${key} must not have the form of a bootstrap token`);
  return secret;
}

function rangeOf(options: Options, key: string, fallback: string): string {
  const ranges = options.items(key);
  const wrong = ranges.find(range => !ipaddr.isValidCIDR(range));
  if (wrong !== undefined) throw new Error(`${key} "${wrong}" is not a range`);
  if (ranges.length > 1) throw new Error(`the stand-in takes one ${key}`);
  return ranges[0] ?? fallback;
}

function addressIn(cidr: string, index: number): string {
  const family = cidr.includes(':') ? ipaddr.IPv6 : ipaddr.IPv4;
  const bytes = family.networkAddressFromCIDR(cidr).toByteArray();
  bytes[bytes.length - 1] += index;
  return ipaddr.fromByteArray(bytes).toString();
}

export function serverSettings(options: Options): ServerSettings {
  checkChoices(options);
  checkMode(options);
  const datastoreUrls = options.text('datastore-endpoint')?.split(',') ?? [''];
  if (!datastoreUrls.every(url => url.startsWith('https://'))) {
    throw new Error(
      'datastore-endpoint must be https:// URLs of etcd, separated by commas',
    );
  }
  const password = passwordOf(options, 'token');
  if (!password)
    throw new Error('a stateless server needs token or token-file');
  const isRoot = process.getuid?.() === 0;
  const serviceCidr = rangeOf(options, 'service-cidr', '10.43.0.0/16');
  return {
    dataDir:
      options.text('data-dir') ??
      (isRoot ? defaultDataDir : join(homedir(), '.rancher/k3s')),
    kubeconfigPath:
      options.text('write-kubeconfig') ??
      (isRoot
        ? '/etc/rancher/k3s/k3s.yaml'
        : join(homedir(), '.kube/k3s.yaml')),
    port: Number(options.text('https-listen-port') ?? 6443),
    password,
    agentPassword: passwordOf(options, 'agent-token') ?? password,
    datastoreUrls,
    serviceCidr,
    apiServiceIp: addressIn(serviceCidr, 1),
    cluster: {
      clusterCidr: rangeOf(options, 'cluster-cidr', '10.42.0.0/16'),
      clusterDns: options.items('cluster-dns')[0] ?? addressIn(serviceCidr, 10),
      clusterDomain: options.text('cluster-domain') ?? 'cluster.local',
      hasPodNetwork: options.text('flannel-backend') !== 'none',
      hasKubeProxy: !options.isOn('disable-kube-proxy'),
      hasCloudController: !options.isOn('disable-cloud-controller'),
      hasNetworkPolicy: !options.isOn('disable-network-policy'),
    },
  };
}
