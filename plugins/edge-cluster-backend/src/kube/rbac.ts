import type { RbacV1Subject, V1PolicyRule } from '@kubernetes/client-node';
import {
  Kinds,
  Manifest,
  manifest,
  ManifestMetadata,
  type ObjectName,
} from './objects';

const apiGroup = 'rbac.authorization.k8s.io';

function withGroup(subject: RbacV1Subject): RbacV1Subject {
  return subject.kind === 'ServiceAccount' ? subject : { apiGroup, ...subject };
}

/** Binds a ClusterRole: cluster-wide, or with a RoleBinding if `metadata` has a namespace. */
export function clusterRoleBinding(
  metadata: ManifestMetadata,
  role: string,
  subject: RbacV1Subject,
): Manifest {
  const type = metadata.namespace
    ? Kinds.RoleBinding
    : Kinds.ClusterRoleBinding;
  return manifest(type, metadata, {
    roleRef: { apiGroup, kind: 'ClusterRole', name: role },
    subjects: [withGroup(subject)],
  });
}

export function roleBinding(
  metadata: ManifestMetadata,
  role: string,
  subjects: RbacV1Subject[],
): Manifest {
  return manifest(Kinds.RoleBinding, metadata, {
    roleRef: { apiGroup, kind: 'Role', name: role },
    subjects: subjects.map(withGroup),
  });
}

export const READ = 'get list watch';

/** One rule of a role. Resources and verbs are separated by spaces. A `name` limits the rule to one object. */
export function rule(
  group: string,
  resources: string,
  verbs: string,
  name?: string,
): V1PolicyRule {
  return {
    apiGroups: [group],
    resources: resources.split(' '),
    verbs: verbs.split(' '),
    ...(name && { resourceNames: [name] }),
  };
}

/** A ServiceAccount, with a ClusterRole of its own that is bound to it. */
export function accountWithRole(
  account: ObjectName,
  role: string,
  rules: V1PolicyRule[],
): Manifest[] {
  const subject = { kind: 'ServiceAccount', ...account };
  return [
    manifest(Kinds.ServiceAccount, account),
    manifest(Kinds.ClusterRole, { name: role }, { rules }),
    clusterRoleBinding({ name: role }, role, subject),
  ];
}
