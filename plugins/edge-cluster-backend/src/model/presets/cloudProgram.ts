import type {
  V1Container,
  V1EnvVar,
  V1PodSpec,
  V1PodTemplateSpec,
  V1PolicyRule,
  V1Volume,
} from '@kubernetes/client-node';
import type {
  CloudProgramConfig,
  PresetVolume,
} from '../../config/presetSchema';
import { Kinds, manifest, type Manifest, toDocument } from '../../kube/objects';
import { clusterRoleBinding, roleBinding } from '../../kube/rbac';
import { secretManifest } from '../../kube/secrets';
import { hashOf, mapValues } from '../../util/json';
import { WORKER_NODE_LABEL } from '../names';
import type { Preset, PresetTarget } from './Preset';

// The cloud add-ons' programs look for their leases and settings in this namespace.
const SYSTEM_NAMESPACE = 'kube-system';

/** The fixed parts of a cloud add-on. The platform team's config supplies the rest. */
export interface CloudProgram
  extends Pick<Preset, 'description' | 'externalCloudProvider'> {
  name: string;
  kind: 'Deployment' | 'DaemonSet';
  clusterRules: V1PolicyRule[];
  /** These hold in the system namespace only. */
  systemRules: V1PolicyRule[];
  container: Pick<V1Container, 'command' | 'args' | 'resources'>;
  pod: Pick<V1PodSpec, 'hostNetwork' | 'priorityClassName' | 'tolerations'>;
}

// A worker pod is not one of the cloud's machines, and the cloud identity that it could reach is the host's.
const NOT_ON_WORKER_PODS = {
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [
        {
          matchExpressions: [
            { key: WORKER_NODE_LABEL, operator: 'DoesNotExist' },
          ],
        },
      ],
    },
  },
};

/** The built-in variables come first, because `$(NAME)` in a value sees only the variables before it. */
function environment(
  { env, secretEnv }: CloudProgramConfig,
  { clusterName, podCidr, api }: PresetTarget,
): V1EnvVar[] {
  // By name, since server-side apply refuses a name that appears twice. The last one stands.
  const variables: Record<string, Omit<V1EnvVar, 'name'>> = {
    CLUSTER_NAME: { value: clusterName },
    POD_CIDR: { value: podCidr },
    NODE_NAME: {
      valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'spec.nodeName' } },
    },
    // The program goes straight to the API. The `kubernetes` Service needs kube-proxy, kube-proxy waits for
    // its node to have an address, and these programs are what give the node its address.
    ...(api && {
      KUBERNETES_SERVICE_HOST: { value: api.host },
      KUBERNETES_SERVICE_PORT: { value: String(api.port) },
    }),
    ...mapValues(env, value => ({ value })),
    ...mapValues(secretEnv, ({ secret, key }) => ({
      valueFrom: { secretKeyRef: { name: secret, key } },
    })),
  };
  return Object.entries(variables).map(([name, from]) => ({ name, ...from }));
}

/** The program's ServiceAccount, with its roles and their bindings. */
function access(
  { name: account, clusterRules, systemRules }: CloudProgram,
  extraRules: V1PolicyRule[],
): Manifest[] {
  const name = `edge-cluster:${account}`;
  const rules = [...clusterRules, ...extraRules];
  const subject = {
    kind: 'ServiceAccount',
    name: account,
    namespace: SYSTEM_NAMESPACE,
  };
  const inSystemNamespace = [
    manifest(Kinds.Role, { name }, { rules: systemRules }),
    roleBinding({ name }, name, [subject]),
  ];
  return [
    manifest(Kinds.ServiceAccount, { name: account }),
    manifest(Kinds.ClusterRole, { name }, { rules }),
    clusterRoleBinding({ name }, name, subject),
    ...(systemRules.length > 0 ? inSystemNamespace : []),
  ];
}

function volumeSource({
  hostPath,
  configMap,
  secret,
}: PresetVolume): Omit<V1Volume, 'name'> {
  if (hostPath) {
    return { hostPath: { path: hostPath } };
  }
  if (configMap) {
    return { configMap: { name: configMap } };
  }
  return secret ? { secret: { secretName: secret } } : { emptyDir: {} };
}

function podTemplate(
  { name, container, pod }: CloudProgram,
  config: CloudProgramConfig,
  target: PresetTarget,
): V1PodTemplateSpec {
  const { configMaps, secrets } = config;
  const volumes = config.volumes.map((volume, index) => ({
    ...volume,
    name: `volume-${index}`,
  }));
  return {
    metadata: {
      labels: { 'k8s-app': name },
      // The programs read their files and variables once, at start.
      annotations: {
        'edgecluster.dev/config-hash': hashOf({ configMaps, secrets }),
      },
    },
    spec: {
      ...pod,
      serviceAccountName: name,
      nodeSelector: { 'kubernetes.io/os': 'linux', ...config.nodeSelector },
      affinity: NOT_ON_WORKER_PODS,
      tolerations: [...(pod.tolerations ?? []), ...config.tolerations],
      containers: [
        {
          ...container,
          name,
          image: config.image,
          command: config.command ?? container.command,
          // Of a flag that is given twice, the later value stands.
          args: [...(container.args ?? []), ...config.args],
          env: environment(config, target),
          volumeMounts: volumes.map(volume => ({
            name: volume.name,
            mountPath: volume.mountPath,
            subPath: volume.subPath,
            readOnly: volume.readOnly ?? !volume.emptyDir,
          })),
        },
      ],
      volumes: volumes.map(volume => ({
        name: volume.name,
        ...volumeSource(volume),
      })),
    },
  };
}

/** A cloud add-on's preset. Each object comes after those that it needs. */
export function cloudProgram(
  program: CloudProgram,
  config: CloudProgramConfig,
  target: PresetTarget,
): Preset {
  const { name, kind, description, externalCloudProvider } = program;
  const labels = { 'k8s-app': name };
  const spec = {
    // On a host's network, a new pod beside the old one would find its port taken.
    ...(kind === 'Deployment' && {
      replicas: 1,
      strategy: { type: 'Recreate' },
    }),
    selector: { matchLabels: labels },
    template: podTemplate(program, config, target),
  };
  const manifests = [
    ...access(program, config.rules),
    ...Object.entries(config.configMaps).map(([configMap, data]) =>
      manifest(Kinds.ConfigMap, { name: configMap }, { data }),
    ),
    ...Object.entries(config.secrets).map(([secret, files]) =>
      secretManifest({ name: secret }, files),
    ),
    manifest(Kinds[kind], { name, labels }, { spec }),
  ];
  return {
    description,
    externalCloudProvider,
    namespace: SYSTEM_NAMESPACE,
    objects: manifests.map(toDocument),
  };
}
