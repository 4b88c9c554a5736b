import { Kinds, manifest, type Manifest } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';
import { MANAGED_LABELS } from '../../model/names';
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

/** OpenShift admits a worker only with this binding. Other pods get the strictest constraints that fit. */
export function privilegedBinding(plan: ClusterPlan): Manifest {
  const { namespace } = plan;
  const account = { kind: 'ServiceAccount', name: 'default', namespace };
  const metadata = hostMetadata(plan, 'worker');
  return clusterRoleBinding(metadata, PRIVILEGED_ROLE, account);
}
