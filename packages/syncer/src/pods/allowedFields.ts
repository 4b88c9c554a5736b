// Only the fields in these lists reach the host, so one that a later Kubernetes adds grants nothing.

export const POD_FIELDS = [
  'activeDeadlineSeconds',
  'hostAliases',
  'hostUsers',
  'os',
  'restartPolicy',
  'shareProcessNamespace',
  'terminationGracePeriodSeconds',
] as const;

/** The fields that the syncer translates or acts on itself, and those that the API server adds to every pod. */
export const HANDLED_POD_FIELDS = `affinity automountServiceAccountToken
  containers dnsConfig dnsPolicy enableServiceLinks ephemeralContainers hostname
  imagePullSecrets initContainers nodeName nodeSelector preemptionPolicy priority
  readinessGates schedulerName schedulingGates securityContext serviceAccount
  serviceAccountName subdomain tolerations
  topologySpreadConstraints volumes`.split(/\s+/);

export const CONTAINER_FIELDS = [
  'args',
  'command',
  'env',
  'envFrom',
  'image',
  'imagePullPolicy',
  'lifecycle',
  'livenessProbe',
  'name',
  'ports',
  'readinessProbe',
  'resizePolicy',
  'resources',
  'restartPolicy',
  'startupProbe',
  'stdin',
  'stdinOnce',
  'targetContainerName',
  'terminationMessagePath',
  'terminationMessagePolicy',
  'tty',
  'volumeDevices',
  'volumeMounts',
  'workingDir',
] as const;

const SECURITY_FIELDS = [
  'appArmorProfile',
  'runAsGroup',
  'runAsNonRoot',
  'runAsUser',
  'seccompProfile',
] as const;

export const POD_SECURITY_FIELDS = [
  ...SECURITY_FIELDS,
  'fsGroup',
  'fsGroupChangePolicy',
  'supplementalGroups',
  'supplementalGroupsPolicy',
  'sysctls',
] as const;

export const CONTAINER_SECURITY_FIELDS = [
  ...SECURITY_FIELDS,
  'allowPrivilegeEscalation',
  'readOnlyRootFilesystem',
] as const;

export const VOLUME_TYPES = [
  'configMap',
  'secret',
  'emptyDir',
  'persistentVolumeClaim',
  'ephemeral',
  'downwardAPI',
  'projected',
  'image',
] as const;

/** The node labels that a pod may select by, since its image may need them. */
export const PLATFORM_LABELS = ['kubernetes.io/os', 'kubernetes.io/arch'];

/** Pod Security's baseline level allows these. The host enforces that level too, but only once a twin is made. */
export const CAPABILITIES =
  `AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD
  NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT`.split(/\s+/);
