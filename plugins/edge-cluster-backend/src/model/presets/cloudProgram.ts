import type {
  V1Container,
  V1EnvVar,
  V1PodSpec,
  V1PodTemplateSpec,
  V1Volume,
} from '@kubernetes/client-node';
import type {
  CloudProgramConfig,
  PresetVolume,
} from '../../config/presetSchema';
import { Kinds, manifest, toDocument } from '../../kube/objects';
import { secretManifest } from '../../kube/secrets';
import { hashOf } from '../../util/json';
import { WORKER_NODE_LABEL } from '../names';
import { Access, accessManifests, SYSTEM_NAMESPACE } from './access';
import type { Preset, PresetTarget } from './Preset';

/** The fixed parts of a cloud add-on. The platform team's config supplies the rest. */
export interface CloudProgram extends Access {
  name: string;
  kind: 'Deployment' | 'DaemonSet';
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

/**
 * Points a program straight at the API. The `kubernetes` Service needs kube-proxy, kube-proxy waits for its node to have
 * an address, and these programs are what give the node its address.
 */
function directApi({ api }: PresetTarget): V1EnvVar[] {
  return api
    ? [
        { name: 'KUBERNETES_SERVICE_HOST', value: api.host },
        { name: 'KUBERNETES_SERVICE_PORT', value: String(api.port) },
      ]
    : [];
}

/** The built-in variables come first, because `$(NAME)` in a value sees only the variables before it. */
function environment(
  { env, secretEnv }: CloudProgramConfig,
  target: PresetTarget,
): V1EnvVar[] {
  const variables: V1EnvVar[] = [
    { name: 'CLUSTER_NAME', value: target.clusterName },
    { name: 'POD_CIDR', value: target.podCidr },
    {
      name: 'NODE_NAME',
      valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'spec.nodeName' } },
    },
    ...directApi(target),
    ...Object.entries(env).map(([name, value]) => ({ name, value })),
    ...Object.entries(secretEnv).map(([name, { secret, key }]) => ({
      name,
      valueFrom: { secretKeyRef: { name: secret, key } },
    })),
  ];
  // Server-side apply refuses a name that appears twice. The last one stands.
  return [...new Map(variables.map(each => [each.name, each])).values()];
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

/** The objects that run a cloud add-on, each after those that it needs. */
export function cloudProgram(
  program: CloudProgram,
  config: CloudProgramConfig,
  target: PresetTarget,
): Pick<Preset, 'namespace' | 'objects'> {
  const { name, kind, clusterRules, systemRules } = program;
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
    ...accessManifests(name, {
      clusterRules: [...clusterRules, ...config.rules],
      systemRules,
    }),
    ...Object.entries(config.configMaps).map(([configMap, data]) =>
      manifest(Kinds.ConfigMap, { name: configMap }, { data }),
    ),
    ...Object.entries(config.secrets).map(([secret, files]) =>
      secretManifest({ name: secret }, files),
    ),
    manifest(Kinds[kind], { name, labels }, { spec }),
  ];
  return { namespace: SYSTEM_NAMESPACE, objects: manifests.map(toDocument) };
}
