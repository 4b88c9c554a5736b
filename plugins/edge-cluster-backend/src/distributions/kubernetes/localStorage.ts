// The default StorageClass of a cluster with workers: Rancher's local-path provisioner, as in k3s and kind.
import type { V1DeploymentSpec } from '@kubernetes/client-node';
import { Kinds, manifest, type Manifest } from '../../kube/objects';
import { accountWithRole, READ, roleBinding, rule } from '../../kube/rbac';
import { DEFAULT_CLASS_ANNOTATION } from '../../kube/storageClasses';
import { API_GROUP } from '../../model/EdgeCluster';
import { mostWorkers } from '../../model/specRules';
import {
  commandLine,
  directApiEnv,
  fieldEnvVar,
  RESTRICTED,
} from '../common/containers';
import type { SystemDeployment, TenantPlan } from '../Distribution';
import type { KubernetesImages } from './images';
import { systemPods } from '../common/systemPods';

// The kubelet's folder is on every worker's own volume.
const VOLUMES_DIR = '/var/lib/kubelet/local-path';

// These names differ from upstream's, so that a cluster's own copy of the provisioner can run beside this one.
const NAME = 'edge-cluster-local-path';
const PROVISIONER = `${API_GROUP}/local-path`;

export const LOCAL_STORAGE: SystemDeployment = {
  name: NAME,
  labelSelector: `app=${NAME}`,
};

const WRITE = `${READ} create patch update delete`;

function deployment(
  { api }: TenantPlan,
  images: KubernetesImages,
): V1DeploymentSpec {
  const metadata = { labels: { app: NAME } };
  const [program, ...flags] = commandLine('/usr/bin/local-path-provisioner', {
    'provisioner-name': PROVISIONER,
    'configmap-name': NAME,
    'service-account-name': NAME,
    'helper-image': images.busybox,
  });
  return systemPods(metadata, {
    serviceAccountName: NAME,
    containers: [
      {
        name: 'provisioner',
        image: images.localPath,
        command: [program, 'start', ...flags],
        env: [
          fieldEnvVar('POD_NAMESPACE', 'metadata.namespace'),
          // Through the `kubernetes` Service, the provisioner would exit if it started before kube-proxy.
          ...directApiEnv(api),
        ],
        resources: { requests: { cpu: '5m', memory: '16Mi' } },
        securityContext: { ...RESTRICTED, runAsUser: 65532 },
        terminationMessagePolicy: 'FallbackToLogsOnError',
      },
    ],
  });
}

/** Empty for a cluster without workers. */
export function localStorage(
  plan: TenantPlan,
  images: KubernetesImages,
): Manifest[] {
  if (mostWorkers(plan.spec) === 0) {
    return [];
  }
  const name = { name: NAME, namespace: 'kube-system' };
  const account = { kind: 'ServiceAccount', ...name };
  const node = 'DEFAULT_PATH_FOR_NON_LISTED_NODES';
  const helperPod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'helper-pod' },
    spec: { containers: [{ name: 'helper-pod', image: images.busybox }] },
  };
  return [
    ...accountWithRole(name, NAME, [
      rule('', 'nodes persistentvolumeclaims', READ),
      rule('', 'persistentvolumes', WRITE),
      rule('', 'events', 'create patch'),
      rule('storage.k8s.io', 'storageclasses', READ),
    ]),
    manifest(Kinds.Role, name, {
      rules: [rule('', 'pods', WRITE), rule('', 'pods/log configmaps', READ)],
    }),
    roleBinding(name, NAME, [account]),
    manifest(Kinds.ConfigMap, name, {
      data: {
        'config.json': JSON.stringify({
          nodePathMap: [{ node, paths: [VOLUMES_DIR] }],
        }),
        setup: 'mkdir -m 0777 -p "$VOL_DIR"',
        teardown: 'rm -rf "$VOL_DIR"',
        'helperPod.yaml': JSON.stringify(helperPod),
      },
    }),
    manifest(Kinds.Deployment, name, { spec: deployment(plan, images) }),
    manifest(
      Kinds.StorageClass,
      {
        name: 'local-path',
        annotations: { [DEFAULT_CLASS_ANNOTATION]: 'true' },
      },
      { provisioner: PROVISIONER, volumeBindingMode: 'WaitForFirstConsumer' },
    ),
  ];
}
