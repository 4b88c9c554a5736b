import { z } from 'zod';
import { distributionSchema, exposureTypeSchema } from './cluster';
import { credentialNamespacesSchema } from './credentialEntries';
import { endOfSupportSchema } from './status';

/** What the platform team offers. @internal */
export const optionsSchema = z.object({
  hosts: z.array(
    z.object({
      name: z.string(),
      default: z.boolean(),
      exposure: z.object({ type: exposureTypeSchema }),
      workerPods: z.object({ allowedOwners: z.array(z.string()) }),
      sharedNodes: z.object({ allowedOwners: z.array(z.string()) }),
      gateway: z
        .object({ domain: z.string() })
        .optional()
        .describe(
          'Gives a URL to each Ingress of a cluster with shared nodes.',
        ),
      credentialNamespaces: credentialNamespacesSchema
        .optional()
        .describe("Where clusters' credentials may be kept, by namespace."),
    }),
  ),
  versions: z.array(
    z.object({
      distribution: distributionSchema,
      version: z.string(),
      endOfSupport: endOfSupportSchema,
      default: z
        .boolean()
        .describe('Whether it is the default of its distribution.'),
    }),
  ),
  profiles: z.array(
    z.object({
      name: z.string(),
      description: z.string().optional(),
      default: z.boolean(),
      maxLife: z
        .string()
        .optional()
        .describe('Its clusters expire at most this long after they are made.'),
    }),
  ),
  addons: z.array(
    z.object({
      name: z.string(),
      description: z.string().optional(),
      distributions: z.array(distributionSchema),
      needsOwnNodes: z
        .boolean()
        .optional()
        .describe('If true, a cluster with shared nodes cannot have it.'),
      dependsOn: z.array(z.string()),
      openValues: z
        .array(z.string())
        .describe('The dotted paths of the values that a cluster may set.'),
      valueTypes: z
        .record(z.string(), z.enum(['string', 'number', 'boolean', 'json']))
        .describe(
          'The type of each open value that has a default in the catalog.',
        ),
    }),
  ),
  chartRepositories: z
    .array(z.object({ name: z.string(), url: z.string() }))
    .describe('Where releases may come from.'),
  backups: z
    .boolean()
    .describe('Whether there is a store, which restores and moves need too.'),
  limits: z.object({
    defaultJoinTokenTtl: z.string(),
    maxJoinTokenTtl: z.string(),
    maxRestrictedJoinTokenTtl: z.string(),
    maxWorkers: z.int(),
    maxClustersPerOwner: z.int().optional(),
    maxClustersPerHost: z.int().optional(),
    maxStorageSize: z.string(),
    defaultKubeconfigTtl: z.string(),
    maxKubeconfigTtl: z.string(),
  }),
});
/** @public */
export type Options = z.infer<typeof optionsSchema>;
