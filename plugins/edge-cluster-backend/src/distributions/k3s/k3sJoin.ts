import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import type { BootstrapToken } from '../../pki/workerCredentials';
import { shellWord } from '../../util/shell';
import type { Join, JoinInput } from '../Distribution';
import { keyValues } from '../common/containers';

const DROP_IN_DIR = '/etc/systemd/system/k3s-agent.service.d';

// An agent's certificates last a year, and only a start renews them. Pods keep running through a restart.
const RESTART_REGULARLY = `$([ "$(id -u)" = 0 ] || echo sudo) sh -c 'mkdir -p ${DROP_IN_DIR} && printf "[Service]\\nRuntimeMaxSec=90d\\n" > ${DROP_IN_DIR}/renew.conf'`;

// In a pipe, a download that fails would go unnoticed, and one that is cut short would run in part.
const DOWNLOAD = 'installer=$(curl -fsSL --max-time 120 https://get.k3s.io)';

/** flannel would take the interface of the default route, and k3s accepts another only by its name. */
function findInterface(nodeIp: string): string {
  const complaint = shellWord(`No interface has the address ${nodeIp}.`);
  const address = shellWord(nodeIp);
  return `iface=$(ip -o addr show to ${address} | awk '{ print $2; exit }') && { [ -n "$iface" ] || { echo ${complaint} >&2; false; }; }`;
}

/** The `K10` form pins the CA by the hash of its file's exact bytes. */
export function k3sToken(
  serverCa: string,
  { id, secret }: BootstrapToken,
): string {
  const hash = createHash('sha256').update(serverCa).digest('hex');
  return `K10${hash}::${id}.${secret}`;
}

export function k3sJoin({
  version,
  endpoint,
  serverCa,
  token,
  node,
  kubeletFlags,
}: JoinInput): Join {
  const pinned = k3sToken(serverCa, token);
  const variables = Object.entries({
    INSTALL_K3S_VERSION: version,
    K3S_URL: endpoint,
    K3S_TOKEN: pinned,
  });
  const hasName = !isIP(new URL(endpoint).hostname.replace(/[[\]]/g, ''));
  const flags = [
    // The agent's load balancer would keep using its saved address after the DNS name has changed.
    ...(hasName ? ['--disable-apiserver-lb'] : []),
    ...(node.nodeName ? ['--node-name', node.nodeName] : []),
    ...(node.nodeIp ? ['--node-ip', node.nodeIp] : []),
    ...keyValues(node.labels ?? {}).flatMap(label => ['--node-label', label]),
    ...keyValues(kubeletFlags).map(flag => `--kubelet-arg=${flag}`),
  ];
  const words = [
    ...variables.map(([name, value]) => `${name}=${shellWord(value)}`),
    'sh -s - agent',
    ...flags.map(shellWord),
    ...(node.nodeIp ? ['--flannel-iface "$iface"'] : []),
  ];
  const steps = [
    ...(node.nodeIp ? [findInterface(node.nodeIp)] : []),
    DOWNLOAD,
    RESTART_REGULARLY,
    `printf '%s\\n' "$installer" | ${words.join(' ')}`,
  ];
  return { token: pinned, command: steps.join(' && ') };
}
