import {
  createConditionExports,
  createPermissionResourceRef,
  createPermissionRule,
} from '@backstage/plugin-permission-node';
import {
  ClusterSpec,
  EDGE_CLUSTER_PLUGIN_ID,
  normalizeOwner,
  RESOURCE_TYPE_EDGE_CLUSTER,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';

/** What a permission rule is applied to: a cluster that exists, or one that is asked for. @public */
export type ClusterResource = ClusterSpec & { name: string };

/** For adding rules of your own. Their `toQuery` is never called. @public */
export const edgeClusterResourceRef = createPermissionResourceRef<
  ClusterResource,
  never
>().with({
  pluginId: EDGE_CLUSTER_PLUGIN_ID,
  resourceType: RESOURCE_TYPE_EDGE_CLUSTER,
});

function toQuery(): never {
  throw new Error('Clusters are filtered in memory, with apply');
}

const claimsSchema = z.object({
  claims: z.array(z.string()).describe('References to users and groups.'),
});

function names(claims: string[], ref: string): boolean {
  return claims.some(claim => normalizeOwner(claim) === ref);
}

export const clusterRules = {
  isClusterOwner: createPermissionRule({
    name: 'IS_CLUSTER_OWNER',
    description: 'Allow clusters whose owner is among the claims',
    resourceRef: edgeClusterResourceRef,
    paramsSchema: claimsSchema,
    apply: ({ owner }, { claims }) => names(claims, owner),
    toQuery,
  }),
  isOnAccessList: createPermissionRule({
    name: 'IS_ON_ACCESS_LIST',
    description: 'Allow clusters whose access list names one of the claims',
    resourceRef: edgeClusterResourceRef,
    paramsSchema: claimsSchema,
    apply: ({ access = [] }, { claims }) =>
      access.some(({ subject }) => names(claims, subject)),
    toQuery,
  }),
  isOnHost: createPermissionRule({
    name: 'IS_ON_HOST',
    description: 'Allow clusters on one of these hosts',
    resourceRef: edgeClusterResourceRef,
    paramsSchema: z.object({ hosts: z.array(z.string()) }),
    apply: ({ host }, { hosts }) => hosts.includes(host),
    toQuery,
  }),
  hasLabel: createPermissionRule({
    name: 'HAS_LABEL',
    description: 'Allow clusters with this label',
    resourceRef: edgeClusterResourceRef,
    paramsSchema: z.object({
      label: z.string(),
      value: z.string().optional().describe('Any, unless given.'),
    }),
    apply: ({ labels = {} }, { label, value }) =>
      Object.hasOwn(labels, label) &&
      (value === undefined || labels[label] === value),
    toQuery,
  }),
};

const { conditions, createConditionalDecision } = createConditionExports({
  resourceRef: edgeClusterResourceRef,
  rules: clusterRules,
});

/** Conditions on a cluster, for a permission policy. @public */
export const edgeClusterConditions = conditions;

/** Makes a policy's decision from `edgeClusterConditions`. @public */
export const createEdgeClusterConditionalDecision = createConditionalDecision;
