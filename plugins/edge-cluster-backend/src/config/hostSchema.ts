import {
  ANY_OWNER,
  credentialFormatSchema,
  dnsLabelSchema,
  exposureTypeSchema,
  hostnameSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import {
  normalizedOwnerSchema,
  placementFields,
  textMapSchema,
} from './fields';
import { networkPoliciesSchema } from './networkPoliciesSchema';

const allowedOwnersSchema = z
  .array(
    z.union(
      [z.literal(ANY_OWNER), normalizedOwnerSchema],
      `must be a group or user reference, or ${ANY_OWNER}`,
    ),
  )
  .default([]);

export const hostSchema = z
  .strictObject({
    inCluster: z.boolean().optional(),
    kubeconfig: z.string().min(1).optional(),
    context: z.string().min(1).optional(),
    url: z
      .url({ protocol: /^https$/, error: 'must be an https URL' })
      .optional(),
    token: z.string().trim().min(1).optional(),
    caData: z.string().optional(),
    caFile: z.string().optional(),
    namespace: dnsLabelSchema.default('edge-cluster-system'),
    applyCrd: z.boolean().default(true),
    addressRanges: z.array(z.cidrv4()).default([]),
    networkPolicies: networkPoliciesSchema,
    whenFull: z.enum(['refuse', 'wait']).optional(),
    tenantRoute: z.enum(['auto', 'direct', 'portForward']).default('auto'),
    exposure: z
      .strictObject({
        type: exposureTypeSchema.default('LoadBalancer'),
        nodeAddress: hostnameSchema.optional(),
        loadBalancerClass: z.string().optional(),
        annotations: textMapSchema.default({}),
      })
      .prefault({}),
    workerPods: z
      .strictObject({
        allowedOwners: allowedOwnersSchema,
        ...placementFields,
      })
      .prefault({}),
    sharedNodes: z
      .strictObject({
        allowedOwners: allowedOwnersSchema,
        ...placementFields,
        runtimeClassName: z.string().min(1).optional(),
        storageClasses: z.array(z.string().min(1)).optional(),
      })
      .prefault({}),
    gateway: z
      .strictObject({
        name: z.string().min(1),
        namespace: dnsLabelSchema,
        domain: hostnameSchema,
        port: z.int().min(1).max(65535).optional(),
      })
      .optional(),
    credentialNamespaces: z
      .record(
        dnsLabelSchema,
        z.strictObject({
          allowedOwners: allowedOwnersSchema,
          format: credentialFormatSchema.optional(),
        }),
      )
      .optional(),
  })
  .refine(
    host =>
      [host.inCluster, host.kubeconfig ?? host.context, host.url].filter(
        Boolean,
      ).length === 1,
    'needs exactly one of: inCluster; kubeconfig or context; url and token',
  )
  .refine(
    host => Boolean(host.url) === Boolean(host.token),
    'needs url and token together',
  );

export type HostConfig = z.output<typeof hostSchema> & {
  name: string;
  /** Detected when the backend connects to the host. */
  isOpenShift?: boolean;
};
