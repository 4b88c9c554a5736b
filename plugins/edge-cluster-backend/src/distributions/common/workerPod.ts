import type { V1Container } from '@kubernetes/client-node';
import type { Files } from '../../kube/secrets';
import { mergePatch } from '../../util/json';
import { API_GROUP } from '../../model/EdgeCluster';
import { shellWord } from '../../util/shell';
import { MIB } from '../../util/units';
import type { ClusterPlan, TenantPlan, Workload } from '../Distribution';
import { DATA_VOLUME, emptyDirs, filePath, probes } from './containers';
import { amountOf, resourcesOf, type Resources } from './resources';

export const JOIN_SECRET = 'worker-join';
export const JOIN_DIR = '/etc/edge-cluster-join';
/** The kubelet's config, as the start script completes it. */
export const KUBELET_CONFIG = '/run/kubelet.json';
/** Holds the plan's `workerMemory`. */
export const MEMORY_ANNOTATION = `${API_GROUP}/worker-memory`;

const KUBELET_HEALTH_PORT = 10248;
/** The memory that is set aside for the kubelet and the container runtime. */
const NODE_PROGRAMS_BYTES = 384 * MIB;
const DEFAULT_CORES = 2;

// The kubelet would set these sysctls for the whole machine, so files with its values are mounted over them.
const KUBELET_SYSCTLS = [
  'vm/overcommit_memory=1',
  'vm/panic_on_oom=0',
  'kernel/panic=10',
  'kernel/panic_on_oops=1',
  'kernel/keys/root_maxkeys=1000000',
  'kernel/keys/root_maxbytes=25000000',
];

/**
 * Keeps a nested node inside its pod, in plain POSIX shell. A privileged container sees the machine's
 * whole cgroup tree, so this sets `cgroup` to the container's own, for the kubelet to stay under.
 */
const CONFINE = `set -eu
mkdir -p /run/sysctl
for setting in ${KUBELET_SYSCTLS.join(' ')}; do
  key=\${setting%=*}
  echo "\${setting#*=}" > "/run/sysctl/\${key##*/}"
  mount -o bind "/run/sysctl/\${key##*/}" "/proc/sys/$key"
done
mount --make-rshared /
if [ -f /sys/fs/cgroup/cgroup.controllers ]; then
  cgroup=$(sed -n 's/^0:://p' /proc/self/cgroup)
  cgroup=\${cgroup%/}
  # A cgroup that hands its controllers down may hold no process itself.
  mkdir -p "/sys/fs/cgroup$cgroup/node"
  echo $$ > "/sys/fs/cgroup$cgroup/node/cgroup.procs"
  for controller in $(cat "/sys/fs/cgroup$cgroup/cgroup.controllers"); do
    echo "+$controller" > "/sys/fs/cgroup$cgroup/cgroup.subtree_control"
  done
else
  cgroup=$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)
  cgroup=\${cgroup%/}
  # On cgroup v1 most runtimes mount the container's own cgroup as the root.
  [ -d "/sys/fs/cgroup/memory$cgroup" ] || cgroup=
fi
`;

/** Undefined for a worker that advertises all of its machine's cores. */
function coresOf(
  { profile: { limitRange }, workerMemory }: ClusterPlan,
  { requests, limits }: Resources,
): number | undefined {
  const limit = limits.cpu ?? limitRange.default?.cpu ?? limitRange.max?.cpu;
  if (limit) {
    return amountOf(limit);
  }
  // A worker from before there were limits may run pods that would no longer fit.
  return workerMemory
    ? undefined
    : Math.max(DEFAULT_CORES, amountOf(requests?.cpu));
}

/** A kubelet reports its machine's size, so the script reserves everything beyond the worker's limits. */
function reserveScript(plan: ClusterPlan, resources: Resources): string {
  const limit = amountOf(resources.limits.memory);
  const forPods = limit - Math.min(NODE_PROGRAMS_BYTES, limit / 4);
  const forPodsKib = Math.floor(forPods / 1024);
  const cores = coresOf(plan, resources);
  const machineMillis = "$(grep -c '^processor' /proc/cpuinfo) * 1000";
  const spareCpu = cores
    ? `$((${machineMillis} - ${Math.round(cores * 1000)}))`
    : '0';
  const template = filePath('kubelet.json');
  return `spare_cpu=${spareCpu}
spare_memory=$(($(sed -n 's/^MemTotal: *\\([0-9]*\\) kB/\\1/p' /proc/meminfo) - ${forPodsKib}))
[ "$spare_cpu" -gt 0 ] || spare_cpu=0
[ "$spare_memory" -gt 0 ] || spare_memory=0
sed "s/@SPARE_CPU@/$spare_cpu/; s/@SPARE_MEMORY@/$spare_memory/" ${template} > ${KUBELET_CONFIG}
`;
}

/** A node would go on using certificates that the cluster now refuses, and keys that a former admin could read. */
function forgetKeysScript(
  { identity: { rotatedAt } }: TenantPlan,
  keyFiles: string[] = [],
): string {
  const mark = '/var/lib/kubelet/keys-rotated-at';
  const paths = ['/var/lib/kubelet/pki', ...keyFiles].join(' ');
  return rotatedAt
    ? `if [ "$(cat ${mark} 2> /dev/null)" != ${shellWord(rotatedAt)} ]; then
  rm -rf ${paths} ${mark}
  echo ${shellWord(rotatedAt)} > ${mark}
fi
`
    : '';
}

export interface WorkerParts {
  image: string;
  shell: string;
  /** Runs once the container is confined. */
  script: string;
  files: Files;
  /** KubeletConfiguration fields, which the profile may override. */
  kubelet: Record<string, unknown>;
  /** Folders that outlive the pod, by their name on its volume. */
  keptDirs: Record<string, string>;
  /** Patterns of the certificates and keys in those folders. */
  keyFiles?: string[];
}

export function workerWorkload(plan: TenantPlan, parts: WorkerParts): Workload {
  const resources = resourcesOf(plan, 'worker');
  const { systemReserved, kubeReserved } = plan.profile.kubelet;
  const kept = Object.entries({
    ...parts.keptDirs,
    kubelet: '/var/lib/kubelet',
  });
  const container: V1Container = {
    name: 'node',
    image: parts.image,
    // A file, because the kubelet would expand `$(…)` and `$$` in a command.
    command: [parts.shell, filePath('start.sh')],
    resources,
    securityContext: { privileged: true, runAsUser: 0 },
    volumeMounts: [
      { name: 'join', mountPath: JOIN_DIR, readOnly: true },
      { name: 'logs', mountPath: '/var/log' },
      ...kept.map(([subPath, mountPath]) => ({
        name: DATA_VOLUME,
        subPath,
        mountPath,
      })),
    ],
    ...probes({ port: KUBELET_HEALTH_PORT }, { live: '/healthz' }),
  };
  const kubelet = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    failSwapOn: false,
    failCgroupV1: false,
    protectKernelDefaults: true,
    healthzBindAddress: '0.0.0.0',
    healthzPort: KUBELET_HEALTH_PORT,
    // Reservations add up, and a kubelet exits if they exceed its machine.
    ...(!systemReserved &&
      !kubeReserved && {
        systemReserved: { cpu: '@SPARE_CPU@m', memory: '@SPARE_MEMORY@Ki' },
      }),
    ...parts.kubelet,
  };
  // A worker has no systemd, whatever the profile chooses for machines that do.
  const settings = mergePatch(kubelet, {
    ...plan.profile.kubelet,
    cgroupDriver: 'cgroupfs',
  });
  return {
    containers: [container],
    annotations: plan.workerMemory
      ? { [MEMORY_ANNOTATION]: plan.workerMemory }
      : undefined,
    volumes: [
      { name: 'join', secret: { secretName: JOIN_SECRET, defaultMode: 0o400 } },
      ...emptyDirs('logs'),
    ],
    files: {
      ...parts.files,
      'start.sh':
        CONFINE +
        reserveScript(plan, resources) +
        forgetKeysScript(plan, parts.keyFiles) +
        parts.script,
      'kubelet.json': JSON.stringify(settings),
    },
    certificates: {},
  };
}
