import { createHash, X509Certificate } from 'node:crypto';
import { shellWord } from '../../util/shell';
import type { Join, JoinInput } from '../Distribution';
import { keyValues } from '../common/containers';

/** kubeadm pins the CA by its public key, where k3s hashes the file. */
function publicKeyHash(ca: string): string {
  const { publicKey } = new X509Certificate(ca);
  const key = publicKey.export({ type: 'spki', format: 'der' });
  return `sha256:${createHash('sha256').update(key).digest('hex')}`;
}

/** The command installs nothing, so it pins the version by refusing another minor. */
function versionCheck(version: string): string {
  const minor = shellWord(version.replace(/\d+$/, ''));
  const refusal = shellWord(`Install kubeadm and kubelet ${version} first.`);
  return `{ kubeadm version -o short | grep -qF ${minor} || { echo ${refusal} >&2; false; }; }`;
}

export function kubeadmJoin({
  version,
  endpoint,
  serverCa,
  token,
  node,
  kubeletFlags,
}: JoinInput): Join {
  const value = `${token.id}.${token.secret}`;
  const address = endpoint.slice('https://'.length);
  const caHash = publicKeyHash(serverCa);
  const kubeletExtraArgs = Object.entries({
    'node-ip': node.nodeIp,
    'node-labels': keyValues(node.labels ?? {}).join(','),
    ...kubeletFlags,
  }).flatMap(([name, flag]) => (flag ? [{ name, value: flag }] : []));

  const flags = [
    address,
    '--token',
    value,
    '--discovery-token-ca-cert-hash',
    caHash,
    ...(node.nodeName ? ['--node-name', node.nodeName] : []),
  ];
  // kubeadm takes kubelet flags only from a file, and then no flags of its own.
  const config = JSON.stringify({
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    kind: 'JoinConfiguration',
    discovery: {
      bootstrapToken: {
        apiServerEndpoint: address,
        token: value,
        caCertHashes: [caHash],
      },
    },
    nodeRegistration: { name: node.nodeName, kubeletExtraArgs },
  });
  const join =
    kubeletExtraArgs.length > 0
      ? `printf '%s' ${shellWord(config)} | kubeadm join --config /dev/stdin`
      : `kubeadm join ${flags.map(shellWord).join(' ')}`;
  return { token: value, command: `${versionCheck(version)} && ${join}` };
}
