import { z } from 'zod';
import { dnsLabelSchema, durationUpTo } from './fields';
import { sourceFilesSchema } from './sourceFiles';

/** @internal */
export const manifestsRequestSchema = z
  .strictObject({
    content: z
      .string()
      .optional()
      .describe('YAML or JSON text, of any number of objects.'),
    files: sourceFilesSchema
      .optional()
      .describe(
        'More such text, or the files of a kustomization. An error names the file.',
      ),
    kustomization: z
      .string()
      .max(1024)
      .optional()
      .describe(
        'The folder among the files that kustomize builds. It is needed only if they hold several, and no other file is then applied.',
      ),
    namespace: dnsLabelSchema
      .optional()
      .describe('For objects that name none: "default" unless given.'),
    inventory: dnsLabelSchema
      .optional()
      .describe(
        'Record the objects under this name, and delete those that the last request of that name had and this one has not.',
      ),
    onlyWait: z
      .boolean()
      .optional()
      .describe(
        'Apply nothing, and only report on the objects. For waiting longer.',
      ),
    waitFor: durationUpTo('20s')
      .optional()
      .describe(
        'Wait this long for the objects to be ready. To wait longer, read the inventory, or repeat the call with onlyWait.',
      ),
  })
  .refine(
    ({ content, files }) => content !== undefined || files !== undefined,
    { path: ['content'], error: 'is required, unless files is given' },
  );
/** @public */
export type ManifestsRequest = z.infer<typeof manifestsRequestSchema>;

const objectRefSchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  name: z.string(),
  namespace: z.string().optional(),
});

/** @internal */
export const objectStateSchema = objectRefSchema.extend({
  state: z.enum(['Ready', 'Pending', 'Failed']),
  message: z.string().optional().describe('Why it is not Ready.'),
  pod: z.string().optional().describe('The pod that the message is about.'),
  container: z
    .string()
    .optional()
    .describe("That pod's container that has crashed. Its log says more."),
});
/** @public */
export type ObjectState = z.infer<typeof objectStateSchema>;

/** @internal */
export const prunedSchema = z.object({
  pruned: z
    .array(objectRefSchema)
    .describe('The objects that left the inventory, and were deleted.'),
  kept: z
    .array(
      objectRefSchema.extend({
        reason: z
          .enum(['Loss', 'Owned', 'Refused'])
          .describe(
            'Loss: it holds data, and acceptLoss deletes it. Owned: it is also someone else’s. Refused: the cluster did not delete it.',
          ),
        message: z.string(),
      }),
    )
    .describe('The objects that left the inventory, and were not deleted.'),
});
/** @public */
export type Pruned = z.infer<typeof prunedSchema>;

const readinessFields = {
  ready: z.boolean().describe('Whether every object is ready.'),
  objects: z.array(objectStateSchema),
};

/** `pruned` and `kept` come with an `inventory`. @internal */
export const appliedManifestsSchema = prunedSchema.partial().extend({
  ...readinessFields,
  warnings: z
    .array(z.string())
    .optional()
    .describe(
      'What the cluster warns of, such as a deprecated or ignored field. At most 50.',
    ),
});
/** @public */
export type AppliedManifests = z.infer<typeof appliedManifestsSchema>;

/** @internal */
export const inventoryRowSchema = z.object({
  name: z.string(),
  appliedAt: z.string().meta({ format: 'date-time' }),
  appliedBy: z.string().describe("A user's reference, or a service's subject."),
  complete: z
    .boolean()
    .describe('False while an apply is under way, and after one that failed.'),
  objectCount: z.int(),
  namespaces: z.array(z.string()),
});
/** @public */
export type InventoryRow = z.infer<typeof inventoryRowSchema>;

/** @internal */
export const inventorySchema = inventoryRowSchema.extend({
  ...readinessFields,
  kept: prunedSchema.shape.kept,
});
/** @public */
export type Inventory = z.infer<typeof inventorySchema>;
