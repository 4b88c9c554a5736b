import type { Join, JoinInput } from '../Distribution';
import { keyValues } from '../common/containers';
import { JOIN_STATE_DIR, joinScript } from '../common/joinScript';
import { WRITE_KUBELET_DROP_IN } from './kubeletSetUp';

const KUBELET_CONF = '/etc/kubernetes/kubelet.conf';
const CA_FILE = '/etc/kubernetes/pki/ca.crt';
const KEY_FILE = '/var/lib/kubelet/pki/kubelet-client-current.pem';

// The script installs nothing. The cluster may have been upgraded since the token was issued,
// so kubeadm may be of any minor version from that one to the cluster's.
const PREPARE = String.raw`minor=$(kubeadm version -o short | cut -d . -f 2)
[ "${'${minor:-0}'}" -ge "$(echo "$version" | cut -d . -f 2)" ] || fail "Install kubeadm and kubelet $version first."`;

const DISCOVERY = JSON.stringify({
  apiVersion: 'v1',
  kind: 'Config',
  clusters: [
    {
      name: 'cluster',
      cluster: {
        server: '$server',
        'certificate-authority': `${JOIN_STATE_DIR}/ca.crt`,
      },
    },
  ],
  users: [
    {
      name: 'node',
      user: {
        'client-certificate': `${JOIN_STATE_DIR}/$name.crt`,
        'client-key': `${JOIN_STATE_DIR}/key`,
      },
    },
  ],
  contexts: [{ name: 'join', context: { cluster: 'cluster', user: 'node' } }],
  'current-context': 'join',
});

// kubeadm takes kubelet flags only from a file.
const CONFIG = JSON.stringify({
  apiVersion: 'kubeadm.k8s.io/v1beta4',
  kind: 'JoinConfiguration',
  discovery: { file: { kubeConfigPath: `${JOIN_STATE_DIR}/discovery.json` } },
  nodeRegistration: { name: '$name', kubeletExtraArgs: '$flags' },
}).replace('"$flags"', '$flags');

// kubeadm refuses a machine that has the files of an earlier join. Its pods' data stays.
const INSTALL = String.raw`lag=$(($(echo "$version" | cut -d . -f 2) - minor))
[ $lag -ge 0 ] && [ $lag -le 3 ] || fail "Install kubeadm and kubelet $version first."
printf %s ${JSON.stringify(DISCOVERY)} > discovery.json
printf %s ${JSON.stringify(CONFIG)} > kubeadm.json
systemctl stop kubelet
rm -f ${KUBELET_CONF} /etc/kubernetes/bootstrap-kubelet.conf ${CA_FILE} /var/lib/kubelet/pki/kubelet-*.pem
umask 022
${WRITE_KUBELET_DROP_IN}
kubeadm join --config kubeadm.json || fail "kubeadm has failed."`;

const REDIRECT = `if [ "$(sed -n "s/^ *server: //p" ${KUBELET_CONF})" != "$server" ]; then
  sed -i "s|server: .*|server: $server|" ${KUBELET_CONF} && systemctl restart kubelet || fail "The kubelet cannot be pointed at $server."
fi`;

export function kubeadmJoin(input: JoinInput): Join {
  const { token, node, kubeletFlags } = input;
  const flags = Object.entries({
    'node-ip': node.nodeIp,
    'node-labels': keyValues(node.labels ?? {}).join(','),
    ...kubeletFlags,
  }).flatMap(([name, value]) => (value ? [{ name, value }] : []));
  return {
    token,
    script: joinScript(input, {
      variables: { flags: JSON.stringify(flags) },
      files: {
        ca: CA_FILE,
        cert: KEY_FILE,
        key: KEY_FILE,
      },
      leave: 'kubeadm reset',
      service: 'kubelet',
      prepare: PREPARE,
      install: INSTALL,
      redirect: REDIRECT,
    }),
  };
}
