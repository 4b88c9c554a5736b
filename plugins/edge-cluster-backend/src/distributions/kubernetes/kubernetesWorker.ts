import { kubeconfigText } from '../../kube/kubeconfigText';
import type { Files } from '../../kube/secrets';
import { WORKER_NODE_LABEL } from '../../model/names';
import type { BootstrapToken } from '../../pki/workerCredentials';
import { httpsUrl } from '../../util/addresses';
import type { TenantPlan, Workload } from '../Distribution';
import { inHostAddress } from '../common/apiService';
import { filePath } from '../common/containers';
import { JOIN_DIR, KUBELET_CONFIG, workerWorkload } from '../common/workerPod';
import { clusterDnsAddress } from '../common/coreDns';
import type { KubernetesImages } from './images';

/** The node image's own entrypoint starts systemd, which needs a cgroup namespace that a privileged pod lacks. */
const SCRIPT = `rm -f /etc/cni/net.d/*
# The image's stop signal is systemd's.
trap 'exit 0' TERM INT RTMIN+3
# Pods' gateway must answer ARP, whatever the host's node has set.
echo 0 > /proc/sys/net/ipv4/conf/all/arp_ignore
start_containerd() {
  containerd --config ${filePath('containerd.toml')} &
  until ctr version > /dev/null 2>&1; do
    kill -0 $!
    sleep 0.1
  done
}
start_containerd
# The root file system is new, so the pod network's init containers must run again.
# Old containers can make the kubelet skip them: kubernetes/kubernetes#137710.
old=$(ctr --namespace k8s.io containers list --quiet 'labels."io.cri-containerd.kind"==container')
if [ -n "$old" ]; then
  ctr --namespace k8s.io containers delete $old || true
  kill $!
  wait $! || true
  start_containerd
fi
for archive in /usr/share/edge-cluster/images/*.tar; do
  if [ -f "$archive" ]; then echo "$archive"; fi
done | xargs -r -P 4 -I {} ctr --namespace k8s.io images import {}
kubelet --config ${KUBELET_CONFIG} \\
  --bootstrap-kubeconfig ${JOIN_DIR}/kubeconfig --kubeconfig /run/kubelet.kubeconfig \\
  --node-labels ${WORKER_NODE_LABEL}=true --cgroup-root "\${cgroup:-/}" &
wait -n
exit 1
`;

function containerdConfig(pauseImage: string): string {
  return `version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = ${JSON.stringify(pauseImage)}
restrict_oom_score_adj = true
disable_hugetlb_controller = true
disable_apparmor = true
`;
}

export function kubernetesWorker(
  plan: TenantPlan,
  images: KubernetesImages,
): Workload {
  return workerWorkload(plan, {
    image: images.worker,
    shell: '/bin/bash',
    script: SCRIPT,
    files: {
      'ca.crt': plan.identity.serverCa.cert,
      'client-ca.crt': plan.identity.clientCa.cert,
      'containerd.toml': containerdConfig(images.pause),
    },
    kubelet: {
      authentication: { x509: { clientCAFile: filePath('ca.crt') } },
      clusterDNS: [clusterDnsAddress(plan)],
      clusterDomain: 'cluster.local',
      containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
      rotateCertificates: true,
      serverTLSBootstrap: true,
    },
    keptDirs: { containerd: '/var/lib/containerd' },
  });
}

export function kubernetesJoinFiles(
  plan: TenantPlan,
  token: BootstrapToken,
): Files {
  return {
    kubeconfig: kubeconfigText({
      server: httpsUrl(inHostAddress(plan)),
      ca: { pem: plan.identity.serverCa.cert },
      user: { token: `${token.id}.${token.secret}` },
    }),
  };
}
