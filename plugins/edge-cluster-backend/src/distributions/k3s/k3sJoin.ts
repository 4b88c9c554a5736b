import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import type { BootstrapToken } from '../../pki/workerCredentials';
import { shellWord } from '../../util/shell';
import type { Join, JoinInput } from '../Distribution';
import { keyValues } from '../common/containers';
import { joinScript } from '../common/joinScript';
import { AGENT_DIR, INSTALL_RENEWAL, RENEWAL_VARIABLES } from './k3sRenewal';

const ENVIRONMENT_FILE = '/etc/systemd/system/k3s-agent.service.env';
const CONFIG_DIR = '/etc/rancher/k3s/config.yaml.d';

// An agent must be given a token, for the CA's hash. It joins with its certificate, so this one is no secret.
const NO_TOKEN = { id: 'enroll', secret: '0'.repeat(16) };

// flannel would take the interface of the default route, and k3s accepts another only by its name.
// In a pipe, a download that fails would go unnoticed, and one that is cut short would run in part.
const PREPARE = String.raw`if [ -n "$ip" ]; then
  iface=$(ip -o addr show to "$ip" | sed -n "1s/^[0-9]*: *\([^ ]*\).*/\1/p")
  [ -n "$iface" ] || fail "No interface has the address $ip."
fi
installer=$(curl -fsSL --max-time 120 https://get.k3s.io) || fail "The installer of k3s cannot be downloaded." 2`;

// The server takes a node's certificate in place of a token, but only once its Node exists.
const REGISTER = String.raw`allow 180
while :; do
  call "cert = ./$name.crt\nkey = key" /api/v1/nodes -d "{\"metadata\":{\"name\":\"$name\",\"labels\":$labels},\"spec\":$spec}"
  case $code in
    201 | 409) break ;;
  esac
  trouble
done
systemctl stop k3s-agent 2> /dev/null
mkdir -p ${AGENT_DIR} && cp key ${AGENT_DIR}/client-kubelet.key && cp "$name.crt" ${AGENT_DIR}/client-kubelet.crt || fail "The key cannot be stored."`;

/** The `K10` form pins the CA by the hash of its file's exact bytes. */
export function k3sToken(
  serverCa: string,
  { id, secret }: Pick<BootstrapToken, 'id' | 'secret'>,
): string {
  return pinned(serverCa, `${id}.${secret}`);
}

function pinned(serverCa: string, token: string): string {
  const hash = createHash('sha256').update(serverCa).digest('hex');
  return `K10${hash}::${token}`;
}

/** The agent's load balancer would keep using its saved address after a DNS name has changed. */
function hasName(endpoint: string): boolean {
  return !isIP(new URL(endpoint).hostname.replace(/[[\]]/g, ''));
}

/** Keeps the agent's version and flags. The installer quotes the address as its shell does. */
function redirect({ endpoint }: JoinInput): string {
  const followName = `mkdir -p ${CONFIG_DIR} && echo "disable-apiserver-lb: true" > ${CONFIG_DIR}/edge-cluster.yaml`;
  const changes = [
    ...(hasName(endpoint) ? [followName] : []),
    `rm -f ${AGENT_DIR}/etc/*-load-balancer.json`,
    String.raw`sed -i "s|^K3S_URL=.*|K3S_URL=\"$server\"|" ${ENVIRONMENT_FILE}`,
    'timeout 300 systemctl restart k3s-agent',
  ];
  return String.raw`former=$(sed -n "s/^K3S_URL=//p" ${ENVIRONMENT_FILE} 2> /dev/null | tr -d "\"\047")
if [ -z "$former" ]; then
  say "${ENVIRONMENT_FILE} has no K3S_URL, so check yourself that the agent calls $server."
elif [ "$former" != "$server" ]; then
  ${changes.join(' && ')} || fail "The agent cannot be pointed at $server."
fi`;
}

/** The installer would wait for ever for an agent that the server refuses. */
function runInstaller({ endpoint, node, kubeletFlags }: JoinInput): string {
  const flags = [
    ...(hasName(endpoint) ? ['--disable-apiserver-lb'] : []),
    ...keyValues(node.labels ?? {}).flatMap(label => ['--node-label', label]),
    ...keyValues(kubeletFlags).map(flag => `--kubelet-arg=${flag}`),
  ];
  const words = [
    '--node-name "$name"',
    ...(node.nodeIp ? ['--node-ip "$ip" --flannel-iface "$iface"'] : []),
    ...flags.map(shellWord),
  ].join(' ');
  return String.raw`umask 022
printf "%s\n" "$installer" | INSTALL_K3S_VERSION="$version" INSTALL_K3S_FORCE_RESTART=true K3S_URL="$server" K3S_TOKEN="$pin" timeout 1800 sh -s - agent ${words} || fail "The installer of k3s has failed. The log of k3s-agent may say why."`;
}

export function k3sJoin(input: JoinInput): Join {
  const { serverCa, token, node, kubeletFlags } = input;
  // A kubelet sets these only on a Node that it creates itself.
  const spec = {
    providerID: kubeletFlags['provider-id'],
    taints: [
      {
        key: 'node.cloudprovider.kubernetes.io/uninitialized',
        value: 'true',
        effect: 'NoSchedule',
      },
    ],
  };
  return {
    token: input.requireApproval ? token : pinned(serverCa, token),
    script: joinScript(input, {
      variables: {
        pin: k3sToken(serverCa, NO_TOKEN),
        labels: JSON.stringify(node.labels ?? {}),
        spec: JSON.stringify(spec),
        ...RENEWAL_VARIABLES,
      },
      files: {
        ca: `${AGENT_DIR}/server-ca.crt`,
        cert: `${AGENT_DIR}/client-kubelet.crt`,
        key: `${AGENT_DIR}/client-kubelet.key`,
      },
      leave: 'k3s-agent-uninstall.sh',
      service: 'k3s-agent',
      prepare: PREPARE,
      install: [REGISTER, INSTALL_RENEWAL, runInstaller(input)].join('\n'),
      redirect: [INSTALL_RENEWAL, redirect(input)].join('\n'),
    }),
  };
}
