import {
  Kinds,
  manifest,
  type Manifest,
  type ManifestMetadata,
} from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import { podNamespaceOf } from '../../model/EdgeCluster';
import {
  LAYOUT_ANNOTATION,
  LAYOUT_VERSION,
  MANAGED_LABELS,
  PODS_OF_ANNOTATION,
} from '../../model/names';
import type { ClusterPlan } from '../Distribution';
import { hostMetadata } from './statefulSet';

/** The ClusterRole that lets an account run privileged pods on OpenShift. */
export const PRIVILEGED_ROLE = 'system:openshift:scc:privileged';

export function podSecurityLevel(hasWorkers: boolean): string {
  return hasWorkers ? 'privileged' : 'restricted';
}

export function clusterNamespaceManifest(
  name: string,
  hasWorkers: boolean,
  annotations?: Record<string, string>,
): Manifest {
  const labels = {
    ...MANAGED_LABELS,
    'pod-security.kubernetes.io/enforce': podSecurityLevel(hasWorkers),
  };
  return manifest(Kinds.Namespace, { name, labels, annotations });
}

/** The namespace for the pods of the cluster in `namespace`. It names no owner, so only the first is ever handed over. */
export function podNamespaceManifest(namespace: string): Manifest {
  return manifest(Kinds.Namespace, {
    name: podNamespaceOf(namespace),
    labels: {
      ...MANAGED_LABELS,
      'pod-security.kubernetes.io/enforce': 'baseline',
    },
    annotations: {
      [PODS_OF_ANNOTATION]: namespace,
      [LAYOUT_ANNOTATION]: LAYOUT_VERSION,
    },
  });
}

/** The metadata of an object of ours in the namespace of the cluster's pods. */
export function podsMetadata(
  plan: ClusterPlan,
  name: string,
): ManifestMetadata {
  return {
    ...hostMetadata(plan, name),
    namespace: podNamespaceOf(plan.namespace),
  };
}

/** OpenShift admits a worker only with this binding. Other pods get the strictest constraints that fit. */
export function privilegedBinding(plan: ClusterPlan): Manifest {
  const { namespace } = plan;
  const account = { kind: 'ServiceAccount', name: 'default', namespace };
  const metadata = hostMetadata(plan, 'worker');
  return clusterRoleBinding(metadata, PRIVILEGED_ROLE, account);
}
