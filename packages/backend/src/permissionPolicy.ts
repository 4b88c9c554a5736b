import { createBackendModule } from '@backstage/backend-plugin-api';
import {
  catalogConditions,
  createCatalogConditionalDecision,
} from '@backstage/plugin-catalog-backend/alpha';
import {
  AuthorizeResult,
  isResourcePermission,
  type PolicyDecision,
} from '@backstage/plugin-permission-common';
import type {
  PolicyQuery,
  PolicyQueryUser,
} from '@backstage/plugin-permission-node';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import {
  createEdgeClusterConditionalDecision,
  edgeClusterConditions,
} from '@edge-cluster/backstage-plugin-edge-cluster-backend';
import {
  backupDeletePermission,
  clusterCreatePermission,
  clusterDeletePermission,
  clusterJoinPermission,
  clusterMovePermission,
  clusterRestorePermission,
  clusterRotatePermission,
  clusterUpdatePermission,
  kubeconfigPermissions,
  RESOURCE_TYPE_EDGE_CLUSTER,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

const PLATFORM = 'group:default/platform';

/** Such a cluster shows only to its owners and to those on its access list, and its entity to its owners. */
const CONFIDENTIAL = { label: 'example.com/confidential', value: 'true' };

/** Such a cluster's team deploys to it as editors, and leaves the rest to the platform team. */
const LOCKED = { label: 'example.com/locked', value: 'true' };
const DENIED_WHILE_LOCKED = [
  clusterCreatePermission,
  clusterUpdatePermission,
  clusterDeletePermission,
  clusterJoinPermission,
  clusterRestorePermission,
  clusterMovePermission,
  clusterRotatePermission,
  backupDeletePermission,
  kubeconfigPermissions.admin,
].map(({ name }) => name);

/** A guard against accidents: the label must come off before such a cluster is deleted. */
const RETAINED = { label: 'example.com/retained', value: 'true' };

async function handle(
  { permission }: PolicyQuery,
  user?: PolicyQueryUser,
): Promise<PolicyDecision> {
  const claims = user?.info.ownershipEntityRefs ?? [];
  if (claims.includes(PLATFORM)) {
    return { result: AuthorizeResult.ALLOW };
  }
  if (isResourcePermission(permission, RESOURCE_TYPE_EDGE_CLUSTER)) {
    const { hasLabel, isClusterOwner, isOnAccessList } = edgeClusterConditions;
    return createEdgeClusterConditionalDecision(permission, {
      allOf: [
        {
          anyOf: [
            { not: hasLabel(CONFIDENTIAL) },
            isClusterOwner({ claims }),
            isOnAccessList({ claims }),
          ],
        },
        ...(DENIED_WHILE_LOCKED.includes(permission.name)
          ? [{ not: hasLabel(LOCKED) }]
          : []),
        ...(permission.name === clusterDeletePermission.name
          ? [{ not: hasLabel(RETAINED) }]
          : []),
      ],
    });
  }
  if (isResourcePermission(permission, 'catalog-entity')) {
    return createCatalogConditionalDecision(permission, {
      anyOf: [
        { not: catalogConditions.hasLabel(CONFIDENTIAL) },
        catalogConditions.isEntityOwner({ claims }),
      ],
    });
  }
  return { result: AuthorizeResult.ALLOW };
}

/** An example policy. It only narrows: Edge Cluster's owner rule holds whatever is allowed here. */
export const permissionPolicy = createBackendModule({
  pluginId: 'permission',
  moduleId: 'example-policy',
  register(env) {
    env.registerInit({
      deps: { policy: policyExtensionPoint },
      async init({ policy }) {
        policy.setPolicy({ handle });
      },
    });
  },
});
