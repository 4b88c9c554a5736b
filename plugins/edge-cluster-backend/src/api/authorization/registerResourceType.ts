import type { PermissionsRegistryService } from '@backstage/backend-plugin-api';
import { NotFoundError } from '@backstage/errors';
import { createConditionAuthorizer } from '@backstage/plugin-permission-node';
import {
  edgeClusterPermissions,
  hostCheckPermission,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ClusterDirectory } from '../ClusterDirectory';
import type { DecisionCheck } from './Authorizer';
import { clusterRules, edgeClusterResourceRef } from './permissionRules';

/** Registers clusters with the permission framework. The check that it returns also knows the rules that other modules add. */
export function registerResourceType(
  registry: PermissionsRegistryService,
  directory: ClusterDirectory,
): DecisionCheck {
  registry.addPermissions([hostCheckPermission]);
  registry.addResourceType({
    resourceRef: edgeClusterResourceRef,
    permissions: [...edgeClusterPermissions],
    rules: Object.values(clusterRules),
    getResources: names =>
      Promise.all(
        names.map(name =>
          directory.find(name).then(
            ({ cluster }) => cluster,
            error =>
              error instanceof NotFoundError
                ? undefined
                : Promise.reject(error),
          ),
        ),
      ),
  });
  return createConditionAuthorizer(
    registry.getPermissionRuleset(edgeClusterResourceRef),
  );
}
