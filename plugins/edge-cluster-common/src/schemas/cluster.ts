import { z } from 'zod';
import { normalizeSystem } from '../values/entityRefs';
import { parseQuantity } from '../values/quantity';
import { accessListSchema } from './access';
import { backupPolicySchema, fromBackupSchema } from './backupFields';
import { credentialEntriesSchema } from './credentialEntries';
import {
  cidrSchema,
  dnsLabelSchema,
  durationUpTo,
  hostnameSchema,
  labelsSchema,
  ownerSchema,
  quantitySchema,
  valuesSchema,
} from './fields';
import { clusterStatusSchema } from './status';

/** @internal */
export const distributionSchema = z.enum(['k3s', 'kubernetes']);
/** @internal */
export type DistributionName = z.infer<typeof distributionSchema>;

/** @internal */
export const exposureTypeSchema = z.enum([
  'LoadBalancer',
  'NodePort',
  'ClusterIP',
]);

// etcd's write-ahead logs take three times 64 MB, and its data may fill about half of the rest.
const MIN_VOLUME_BYTES = 512 * 1024 * 1024;

const SERVER_COUNTS = [1, 3];

const workerCountSchema = z.int().min(0).max(1000);

const workersSchema = z
  .strictObject({
    count: workerCountSchema
      .optional()
      .describe('How many worker pods run on the host as nodes.'),
    autoscale: z
      .strictObject({ min: workerCountSchema, max: workerCountSchema.min(1) })
      .refine(({ min, max }) => min <= max, {
        path: ['min'],
        error: 'must not be above max',
      })
      .optional()
      .describe(
        'Adds a worker for pods that do not fit, and removes idle ones. In place of count.',
      ),
    shared: z
      .boolean()
      .optional()
      .describe(
        "Runs pods unprivileged on the host's own nodes. In place of count and autoscale. Fixed.",
      ),
  })
  .refine(({ count, autoscale }) => count === undefined || !autoscale, {
    path: ['count'],
    error: 'cannot be given with autoscale',
  })
  .refine(({ shared, count }) => !(shared && count), {
    path: ['count'],
    error: 'cannot be above 0 with shared nodes',
  })
  .refine(({ shared, autoscale }) => !(shared && autoscale), {
    path: ['autoscale'],
    error: 'cannot be given with shared nodes',
  });

const addonsSchema = z
  .array(
    z.strictObject({
      name: dnsLabelSchema.describe('One of the add-ons on offer.'),
      values: valuesSchema
        .optional()
        .describe('Only the Helm values that the add-on opens to users.'),
    }),
  )
  .max(50)
  .refine(
    addons => new Set(addons.map(({ name }) => name)).size === addons.length,
    'must not name an add-on twice',
  );

const storageSchema = z
  .strictObject({
    size: quantitySchema
      .refine(
        size => (parseQuantity(size) ?? 0) >= MIN_VOLUME_BYTES,
        'must be at least 512Mi',
      )
      .optional()
      .describe(
        "The size of each datastore member's volume, such as 2Gi. It can grow.",
      ),
    ephemeral: z
      .boolean()
      .optional()
      .describe('Use no volume. The data is lost with its pod. Fixed.'),
  })
  .refine(storage => !(storage.ephemeral && storage.size), {
    path: ['size'],
    error: 'cannot be given with ephemeral storage',
  });

const exposureSchema = z.strictObject({
  type: exposureTypeSchema.describe(
    "The type of the API's Service on the host.",
  ),
  hostname: hostnameSchema
    .optional()
    .describe('A name for the API, for kubeconfigs. You point its DNS record.'),
});

const networkSchema = z.strictObject({
  // Each node takes a /24, and the controller manager hands out at most 2^16 of them.
  podCidr: cidrSchema(8, 24).describe(
    'The range of pod addresses. Each node takes a /24.',
  ),
  serviceCidr: cidrSchema(12, 27).describe('The range of Service addresses.'),
});

/** What a cluster is to be, with every default filled in. @internal */
export const clusterSpecSchema = z.strictObject({
  owner: ownerSchema.describe('The group or user that owns the cluster.'),
  description: z
    .string()
    .max(1000)
    .optional()
    .describe('What the cluster is for.'),
  system: z
    .string()
    .refine(
      value => normalizeSystem(value) !== undefined,
      'must be a reference to a system, such as tills',
    )
    .optional()
    .describe('The catalog system that the cluster is part of.'),
  labels: labelsSchema
    .refine(
      labels => Object.keys(labels).length <= 64,
      'must have at most 64 entries',
    )
    .optional()
    .describe("Labels of the cluster's entity, and for filtering lists."),
  host: dnsLabelSchema.describe(
    'The host cluster that runs the control plane. Only a move changes it.',
  ),
  distribution: distributionSchema.describe(
    'k3s or upstream Kubernetes. Fixed.',
  ),
  version: z
    .string()
    .min(1)
    .max(63)
    .describe(
      'One of the versions on offer. It can go up, by one minor version at a time.',
    ),
  profile: dnsLabelSchema.describe('One of the profiles on offer.'),
  servers: z
    .int()
    .refine(count => SERVER_COUNTS.includes(count), 'must be 1 or 3')
    .meta({ enum: SERVER_COUNTS })
    .describe(
      'How many servers and datastore members run. Three outlast the loss of one.',
    ),
  workers: workersSchema.describe(
    "Where pods run: on workers, which are privileged pods on the host, or on the host's own nodes.",
  ),
  storage: storageSchema.describe('Where the datastore keeps its data.'),
  exposure: exposureSchema.describe('How the API is reached.'),
  addons: addonsSchema
    .optional()
    .describe(
      'Software from the catalog to install. What each depends on comes with it.',
    ),
  network: networkSchema.describe('Address ranges inside the cluster. Fixed.'),
  access: accessListSchema
    .optional()
    .describe('Who else may look inside and get kubeconfigs.'),
  credentials: credentialEntriesSchema
    .optional()
    .describe(
      'Secrets on the host that let Argo CD or Flux use the cluster. Their tokens are renewed.',
    ),
  sleeping: z
    .boolean()
    .describe('While true, no pod runs. The data and the address are kept.'),
  expiresAt: z
    .string()
    .refine(
      time => z.iso.datetime({ offset: true }).safeParse(time).success,
      'must be a time with its zone, such as 2027-01-31T18:00:00Z',
    )
    .meta({ format: 'date-time' })
    .optional()
    .describe('When the cluster is deleted, with all its data.'),
  backup: backupPolicySchema
    .optional()
    .describe('When backups are taken, and how many are kept.'),
  fromBackup: fromBackupSchema
    .optional()
    .describe(
      "Starts the cluster with a backup's data. Fields that are left out come from the backup. Fixed.",
    ),
  deletionProtection: z
    .boolean()
    .describe('While true, the cluster cannot be deleted.'),
});
/** @public */
export type ClusterSpec = z.infer<typeof clusterSpecSchema>;

const { shape } = clusterSpecSchema;

/** A spec as a user writes it: only the owner is required. @internal */
export const clusterSpecInputSchema = clusterSpecSchema.partial().extend({
  owner: shape.owner,
  exposure: exposureSchema
    .partial()
    .optional()
    .describe(String(shape.exposure.description)),
  network: networkSchema
    .partial()
    .optional()
    .describe(String(shape.network.description)),
});
/** @internal */
export type ClusterSpecInput = z.infer<typeof clusterSpecInputSchema>;

const nameField = {
  name: dnsLabelSchema.describe(
    "The cluster's name: a DNS label, unique across hosts. Fixed.",
  ),
};

/** The body of a create. @internal */
export const clusterRequestSchema = z.strictObject({
  ...nameField,
  ...clusterSpecInputSchema.shape,
  ttl: durationUpTo('3650d')
    .optional()
    .describe('Sets expiresAt to this long from now, such as 8h.'),
});
/** @public */
export type ClusterRequest = z.infer<typeof clusterRequestSchema>;

const readOnlyFields = {
  id: z.string().describe('Random, and never used again.'),
  entityRef: z.string().describe("The cluster's entity in the catalog."),
  createdAt: z.string().meta({ format: 'date-time' }),
  generation: z.int().describe('Goes up with each change of the spec.'),
  etag: z
    .string()
    .describe(
      'The ETag header of a read, for If-Match. It changes with the spec.',
    ),
  status: clusterStatusSchema,
  warnings: z
    .array(z.object({ field: z.string(), message: z.string() }))
    .optional()
    .describe(
      'Only in the answer to a create or an update, and to their dry runs: what was accepted but is probably a mistake.',
    ),
  safetyBackup: z
    .object({
      planned: z.boolean(),
      message: z
        .string()
        .describe('How long it is kept, or why none is taken.'),
    })
    .optional()
    .describe(
      'Only in the answer to a delete or a restore, and to their dry runs: whether the present data is backed up first.',
    ),
};

/** The fields of a response that a request may carry, and that are then ignored. @internal */
export const READ_ONLY_FIELDS: readonly string[] = Object.keys(readOnlyFields);

/** A cluster as the API returns it. @internal */
export const clusterSchema = z.object({
  ...nameField,
  ...shape,
  ...readOnlyFields,
});
/** @public */
export type Cluster = z.infer<typeof clusterSchema>;

/** A JSON merge patch of `T`: any part may be left out, and `null` resets it. @public */
export type MergePatch<T> = {
  [K in keyof T]?:
    | (NonNullable<T[K]> extends unknown[]
        ? T[K]
        : NonNullable<T[K]> extends object
        ? MergePatch<NonNullable<T[K]>>
        : T[K])
    | null;
};

/** The body of an update. @public */
export type ClusterPatch = MergePatch<ClusterRequest>;
