/** The machine-wide settings that a kubelet overwrites unless it finds these values. */
export const kubeletSysctls: Record<string, string> = {
  'vm/overcommit_memory': '1',
  'vm/panic_on_oom': '0',
  'kernel/panic': '10',
  'kernel/panic_on_oops': '1',
  'kernel/keys/root_maxkeys': '1000000',
  'kernel/keys/root_maxbytes': '25000000',
};

/** What every kubelet in the sandbox needs, the host's and the tenants'. */
export const kubeletSettings: Record<string, unknown> = {
  cgroupDriver: 'cgroupfs',
  failSwapOn: false,
  failCgroupV1: false,
  // Fail rather than change the machine's kernel settings.
  protectKernelDefaults: true,
  // Lowering it takes CAP_SYS_RESOURCE, which root may lack in a container.
  oomScoreAdj: 0,
  // A collected image could not be pulled again, and the disk is the user's.
  imageGCHighThresholdPercent: 100,
  evictionHard: {
    'nodefs.available': '0%',
    'nodefs.inodesFree': '0%',
    'imagefs.available': '0%',
    'imagefs.inodesFree': '0%',
  },
};

/** Zero makes kube-proxy leave the machine's connection tracking as it is. */
export const kubeProxyConntrackFlags = {
  'conntrack-max-per-core': 0,
  'conntrack-tcp-timeout-established': '0s',
  'conntrack-tcp-timeout-close-wait': '0s',
};
