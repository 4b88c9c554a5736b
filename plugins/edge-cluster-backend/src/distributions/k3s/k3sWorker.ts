import type { Files } from '../../kube/secrets';
import { WORKER_NODE_LABEL } from '../../model/names';
import {
  BootstrapToken,
  workerNodePassword,
} from '../../pki/workerCredentials';
import { httpsUrl } from '../../util/addresses';
import type { TenantPlan, Workload } from '../Distribution';
import { inHostAddress } from '../common/apiService';
import { filePath } from '../common/containers';
import { JOIN_DIR, KUBELET_CONFIG, workerWorkload } from '../common/workerPod';
import { k3sToken } from './k3sJoin';
import { K3S_DATA_DIR, runK3s } from './k3sServer';

// k3s does not fall back from a deleted Node's certificate to its token, so a valid token replaces the certificate.
const SCRIPT = `[ "$(date +%s)" -ge "$(cat ${JOIN_DIR}/expiry)" ] || rm -f ${K3S_DATA_DIR}/agent/client-kubelet.crt
mkdir -p /etc/rancher/node
(umask 077 && cat ${filePath('node-password')} > /etc/rancher/node/password)
${runK3s(`k3s agent --config ${filePath('config.yaml')} \\
  "--kubelet-arg=cgroup-root=\${cgroup:-/}" "--kubelet-arg=kubelet-cgroups=$cgroup/k3s"`)}`;

export function k3sWorker(plan: TenantPlan, image: string): Workload {
  const { k3sRegistries } = plan.profile;
  const config = {
    server: httpsUrl(inHostAddress(plan)),
    'token-file': `${JOIN_DIR}/token`,
    'node-label': [`${WORKER_NODE_LABEL}=true`],
    'protect-kernel-defaults': true,
    // k3s would swap a host's link-local DNS cache for 8.8.8.8.
    'resolv-conf': '/etc/resolv.conf',
    'private-registry': k3sRegistries && filePath('registries.yaml'),
    'kubelet-arg': [`config=${KUBELET_CONFIG}`],
    // The size of the connection table belongs to the machine.
    'kube-proxy-arg': ['conntrack-max-per-core=0'],
  };
  return workerWorkload(plan, {
    image,
    shell: '/bin/sh',
    script: SCRIPT,
    files: {
      'config.yaml': JSON.stringify(config),
      ...(k3sRegistries && {
        'registries.yaml': JSON.stringify(k3sRegistries),
      }),
      'node-password': workerNodePassword(plan.identity.workerSeed),
    },
    kubelet: {},
    keptDirs: { k3s: K3S_DATA_DIR },
    keyFiles: ['crt', 'key'].map(kind => `${K3S_DATA_DIR}/agent/*.${kind}`),
  });
}

export function k3sJoinFiles(
  { identity }: TenantPlan,
  token: BootstrapToken,
): Files {
  return {
    token: k3sToken(identity.serverCa.cert, token),
    expiry: String(Math.floor(token.expiresAt.getTime() / 1000)),
  };
}
