import {
  type BasicPermission,
  createPermission,
  type PermissionAttributes,
  type ResourcePermission,
} from '@backstage/plugin-permission-common';
import type { Role } from './schemas/access';

/** A resource's reference is the cluster's name. @public */
export const RESOURCE_TYPE_EDGE_CLUSTER = 'edge-cluster';

/** @public */
export type ClusterPermission = ResourcePermission<
  typeof RESOURCE_TYPE_EDGE_CLUSTER
>;

function permission(
  name: string,
  action: PermissionAttributes['action'],
): ClusterPermission {
  return createPermission({
    name: `edge-cluster.${name}`,
    attributes: { action },
    resourceType: RESOURCE_TYPE_EDGE_CLUSTER,
  });
}

/** See a cluster in lists, and read its spec and status. @public */
export const clusterListPermission = permission('cluster.list', 'read');

/** See its nodes, pods, services, events and releases. @public */
export const clusterInspectPermission = permission('cluster.inspect', 'read');

/** Conditions are applied to the cluster that is asked for. @public */
export const clusterCreatePermission = permission('cluster.create', 'create');

/** Conditions are applied to the cluster both before and after the change. @public */
export const clusterUpdatePermission = permission('cluster.update', 'update');

/** @public */
export const clusterDeletePermission = permission('cluster.delete', 'delete');

/** Issue, list and revoke join tokens, and retire devices. @public */
export const clusterJoinPermission = permission('cluster.join', 'update');

/** Apply manifests and change releases. It also takes the permission for an admin or edit kubeconfig. @public */
export const clusterDeployPermission = permission('cluster.deploy', 'update');

/** Take a backup. @public */
export const clusterBackupPermission = permission('cluster.backup', 'create');

/** Restore a cluster in place. @public */
export const clusterRestorePermission = permission('cluster.restore', 'update');

/** Conditions are applied to the cluster on both hosts. It also takes the permission to create it on the new one. @public */
export const clusterMovePermission = permission('cluster.move', 'update');

/** Replace the keys that a cluster's credentials rest on. @public */
export const clusterRotatePermission = permission('cluster.rotate', 'update');

/** See a cluster's backups. For one that is gone, conditions are applied to it as it was at its last backup. @public */
export const backupListPermission = permission('backup.list', 'read');

/** @public */
export const backupDeletePermission = permission('backup.delete', 'delete');

/** Conditions are applied to the source, for which it also takes the permission for an admin kubeconfig. @public */
export const backupClonePermission = permission('backup.clone', 'create');

/** Bring back a lost cluster. Otherwise as for a clone. @public */
export const backupRecoverPermission = permission('backup.recover', 'create');

/** Get a kubeconfig with that role. @public */
export const kubeconfigPermissions: Readonly<Record<Role, ClusterPermission>> =
  {
    admin: permission('kubeconfig.admin', 'create'),
    edit: permission('kubeconfig.edit', 'create'),
    view: permission('kubeconfig.view', 'create'),
  };

/** @public */
export const edgeClusterPermissions: readonly ClusterPermission[] = [
  clusterListPermission,
  clusterInspectPermission,
  clusterCreatePermission,
  clusterUpdatePermission,
  clusterDeletePermission,
  clusterJoinPermission,
  clusterDeployPermission,
  clusterBackupPermission,
  clusterRestorePermission,
  clusterMovePermission,
  clusterRotatePermission,
  backupListPermission,
  backupDeletePermission,
  backupClonePermission,
  backupRecoverPermission,
  ...Object.values(kubeconfigPermissions),
];

/** Read a host's checks. It is about no cluster, so it takes no conditions. @public */
export const hostCheckPermission: BasicPermission = createPermission({
  name: 'edge-cluster.host.check',
  attributes: { action: 'read' },
});
