import type { V1PolicyRule } from '@kubernetes/client-node';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { clusterRoleBinding, roleBinding } from '../../kube/rbac';

/** Where the cloud add-ons run. Their programs look for their leases and settings there. */
export const SYSTEM_NAMESPACE = 'kube-system';

export const READ = 'get list watch';

/** What a program's ServiceAccount may do. */
export interface Access {
  clusterRules: V1PolicyRule[];
  /** These hold in the system namespace only. */
  systemRules: V1PolicyRule[];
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
  const inSystemNamespace = [
    manifest(Kinds.Role, { name }, { rules: systemRules }),
    roleBinding({ name }, name, [subject]),
  ];
  return [
    manifest(Kinds.ServiceAccount, { name: account }),
    manifest(Kinds.ClusterRole, { name }, { rules: clusterRules }),
    clusterRoleBinding({ name }, name, subject),
    ...(systemRules.length > 0 ? inSystemNamespace : []),
  ];
}
