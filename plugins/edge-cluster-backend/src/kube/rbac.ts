import type { RbacV1Subject } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest, ManifestMetadata } from './objects';

const apiGroup = 'rbac.authorization.k8s.io';

function withGroup(subject: RbacV1Subject): RbacV1Subject {
  return subject.kind === 'ServiceAccount' ? subject : { apiGroup, ...subject };
}

export function clusterRoleBinding(
  metadata: ManifestMetadata,
  role: string,
  subject: RbacV1Subject,
): Manifest {
  return manifest(Kinds.ClusterRoleBinding, metadata, {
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
