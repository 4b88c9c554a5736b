import type { PermissionsRegistryService } from '@backstage/backend-plugin-api';
import { NotFoundError } from '@backstage/errors';
import { createConditionAuthorizer } from '@backstage/plugin-permission-node';
import {
  edgeClusterPermissions,
  hostCheckPermission,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { clusterRules, edgeClusterResourceRef } from './permissionRules';
import type { DecisionCheck } from './Authorizer';
import type { ClusterDirectory } from '../ClusterDirectory';

/** Tells Backstage of clusters as a kind of resource. The check that it gives knows the rules of other modules too. */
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
