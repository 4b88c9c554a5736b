import type { V1PolicyRule } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest, ResourceType } from '../../kube/objects';
import { clusterRoleBinding } from '../../kube/rbac';

/** Where the cloud add-ons run. Their programs look for their leases and settings there. */
export const SYSTEM_NAMESPACE = 'kube-system';

export const READ = ['get', 'list', 'watch'];

const { apiVersion } = Kinds.ClusterRole;
const ROLE: ResourceType = { apiVersion, kind: 'Role', plural: 'roles' };

/** What a program's ServiceAccount may do. */
export interface Access {
  clusterRules: V1PolicyRule[];
  /** These hold in the system namespace only. */
  systemRules: V1PolicyRule[];
}

export function allow(
  apiGroup: string,
  resources: string[],
  verbs: string[],
): V1PolicyRule {
  return { apiGroups: [apiGroup], resources, verbs };
}

/** A ServiceAccount with its roles and their bindings. */
export function accessManifests(
  account: string,
  { clusterRules, systemRules }: Access,
): Manifest[] {
  const name = `edge-cluster:${account}`;
  const subject = {
    kind: 'ServiceAccount',
    name: account,
    namespace: SYSTEM_NAMESPACE,
  };
  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name };
  const inSystemNamespace = [
    manifest(ROLE, { name }, { rules: systemRules }),
    manifest(Kinds.RoleBinding, { name }, { roleRef, subjects: [subject] }),
  ];
  return [
    manifest(Kinds.ServiceAccount, { name: account }),
    manifest(Kinds.ClusterRole, { name }, { rules: clusterRules }),
    clusterRoleBinding({ name }, name, subject),
    ...(systemRules.length > 0 ? inSystemNamespace : []),
  ];
}
