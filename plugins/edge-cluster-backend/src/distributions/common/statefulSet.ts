import type {
  V1Container,
  V1PersistentVolumeClaim,
  V1PodSpec,
  V1StatefulSetSpec,
} from '@kubernetes/client-node';
import {
  Kinds,
  Manifest,
  manifest,
  ManifestMetadata,
} from '../../kube/objects';
import type { Profile } from '../../config/profileSchema';
import { API_GROUP } from '../../model/EdgeCluster';
import { Component, COMPONENT_LABEL, MANAGED_LABELS } from '../../model/names';
import type { ClusterPlan, Workload } from '../Distribution';
import { DATA_VOLUME, emptyDirs, FILES_DIR, FILES_VOLUME } from './containers';

const NON_ROOT_ID = 65532;

export const NEEDS_ANNOTATION = `${API_GROUP}/needs-hash`;

export function componentLabels(component: Component): Record<string, string> {
  return { ...MANAGED_LABELS, [COMPONENT_LABEL]: component };
}

/** The metadata of an object in the cluster's namespace on the host. */
export function hostMetadata(
  plan: ClusterPlan,
  name: string,
): ManifestMetadata {
  return { name, namespace: plan.namespace, labels: MANAGED_LABELS };
}

/** Prefixed, so that no name in a profile can collide with a Secret of ours. */
export function pullSecretName(name: string): string {
  return `pull-${name}`;
}

/** The part of a pod spec that follows the profile's placement and meets the `restricted` level. */
export function restrictedPod({
  profile,
  host,
}: Pick<ClusterPlan, 'profile' | 'host'>): Partial<V1PodSpec> {
  return {
    nodeSelector: profile.nodeSelector,
    tolerations: profile.tolerations,
    securityContext: {
      runAsNonRoot: true,
      // OpenShift gives each namespace its own ids, and refuses any other.
      ...(!host.isOpenShift && {
        runAsUser: NON_ROOT_ID,
        runAsGroup: NON_ROOT_ID,
        fsGroup: NON_ROOT_ID,
      }),
      fsGroupChangePolicy: 'OnRootMismatch',
      seccompProfile: { type: 'RuntimeDefault' },
    },
  };
}

export function sharedPodSpec(profile: Profile): Partial<V1PodSpec> {
  return {
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: 10,
    priorityClassName: profile.priorityClassName,
    imagePullSecrets: profile.imagePullSecrets.map(name => ({
      name: pullSecretName(name),
    })),
  };
}

/** A preference, so that a host with fewer nodes than servers still runs them. */
function antiAffinity(component: Component): V1PodSpec['affinity'] {
  const weights = {
    'kubernetes.io/hostname': 100,
    'topology.kubernetes.io/zone': 50,
  };
  const labelSelector = { matchLabels: componentLabels(component) };
  const terms = Object.entries(weights).map(([topologyKey, weight]) => ({
    weight,
    podAffinityTerm: { topologyKey, labelSelector },
  }));
  return {
    podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: terms },
  };
}

/** Keeps a drain of the host's nodes from taking the second of three pods. */
export function disruptionBudget(
  plan: ClusterPlan,
  component: Component,
): Manifest {
  return manifest(Kinds.PodDisruptionBudget, hostMetadata(plan, component), {
    spec: {
      minAvailable: 2,
      selector: { matchLabels: componentLabels(component) },
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    },
  });
}

/** The spec's or the profile's size of a component's data volume. Undefined for an emptyDir. */
function dataSizeOf(
  component: Component,
  { spec, profile }: ClusterPlan,
): string | undefined {
  return {
    datastore: spec.storage.size,
    server: undefined,
    syncer: undefined,
    worker: spec.storage.ephemeral ? undefined : profile.workerStorageSize,
  }[component];
}

function placement(
  component: Component,
  plan: ClusterPlan,
): Partial<V1PodSpec> {
  // Privileged pods go to the nodes set aside for them, wherever the profile puts the control plane.
  const { nodeSelector, tolerations } = plan.host.workerPods;
  return component === 'worker'
    ? { nodeSelector, tolerations }
    : { ...restrictedPod(plan), affinity: antiAffinity(component) };
}

export function volumeName(component: Component, plan: ClusterPlan): string {
  return component === 'datastore' ? plan.dataVolume : DATA_VOLUME;
}

export function claimTemplate(
  component: Component,
  plan: ClusterPlan,
  storage: string,
): V1PersistentVolumeClaim {
  return {
    metadata: {
      name: volumeName(component, plan),
      labels: componentLabels(component),
    },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: plan.profile.storageClassName,
      resources: { requests: { storage } },
    },
  };
}

export interface StatefulSetInput {
  component: Component;
  plan: ClusterPlan;
  workload: Workload;
  /** Pods restart when this hash changes. */
  configHash: string;
  /** A hash of what a pod cannot keep working without. A change restarts it without waiting for a rollout. */
  needsHash?: string;
  /** The existing StatefulSet's claim templates, which are immutable whatever the profile now says. */
  existingClaims?: V1PersistentVolumeClaim[];
}

export function statefulSet({
  component,
  plan,
  workload,
  configHash,
  needsHash = '',
  existingClaims,
}: StatefulSetInput): Manifest {
  const { profile } = plan;
  const { workers, servers } = plan.spec;
  const replicas = component === 'worker' ? workers.count ?? 0 : servers;
  const dataSize = workload.dataSize ?? dataSizeOf(component, plan);
  const labels = componentLabels(component);
  const complete = (container: V1Container): V1Container => ({
    ...container,
    imagePullPolicy: profile.imagePullPolicy,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      { name: FILES_VOLUME, mountPath: FILES_DIR, readOnly: true },
      ...(container.volumeMounts ?? []),
    ],
  });
  const spec: V1StatefulSetSpec = {
    replicas: workload.replicas ?? replicas,
    serviceName: component,
    // A pod that cannot start must not hold up the others, or its own replacement.
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: labels },
    // The controller replaces pods itself: the host would neither drain a worker nor mind a quorum.
    updateStrategy: { type: 'OnDelete' },
    // Sleep scales to zero, so the controller also decides when a volume goes.
    persistentVolumeClaimRetentionPolicy: {
      whenDeleted: 'Retain',
      whenScaled: 'Retain',
    },
    volumeClaimTemplates: dataSize
      ? existingClaims ?? [claimTemplate(component, plan, dataSize)]
      : undefined,
    template: {
      metadata: {
        labels,
        annotations: {
          ...workload.annotations,
          [`${API_GROUP}/config-hash`]: configHash,
          [NEEDS_ANNOTATION]: needsHash,
        },
      },
      spec: {
        ...placement(component, plan),
        ...sharedPodSpec(profile),
        ...(workload.serviceAccountName && {
          serviceAccountName: workload.serviceAccountName,
        }),
        hostAliases: workload.hostAliases,
        initContainers: workload.sidecars?.map(sidecar => ({
          ...complete(sidecar),
          restartPolicy: 'Always',
        })),
        containers: workload.containers.map(complete),
        volumes: [
          {
            name: FILES_VOLUME,
            secret: { secretName: component, defaultMode: 0o440 },
          },
          ...(dataSize ? [] : emptyDirs(DATA_VOLUME)),
          ...workload.volumes,
        ],
      },
    },
  };
  return manifest(Kinds.StatefulSet, hostMetadata(plan, component), { spec });
}
