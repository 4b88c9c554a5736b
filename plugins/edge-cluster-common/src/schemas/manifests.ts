import { z } from 'zod';
import { dnsLabelSchema, durationUpTo } from './fields';

/** @internal */
export const manifestsRequestSchema = z
  .strictObject({
    content: z
      .string()
      .optional()
      .describe('YAML or JSON text, of any number of objects.'),
    files: z
      .array(
        z.strictObject({
          name: z.string().min(1).max(1024),
          content: z.string(),
        }),
      )
      .max(1000)
      .optional()
      .describe('More such text. An error names the file.'),
    namespace: dnsLabelSchema
      .optional()
      .describe('For objects that name none: "default" unless given.'),
    onlyWait: z
      .boolean()
      .optional()
      .describe(
        'Apply nothing, and only report on the objects. For waiting longer.',
      ),
    waitFor: durationUpTo('20s')
      .optional()
      .describe(
        'Wait this long for the objects to be ready. To wait longer, repeat the call with onlyWait.',
      ),
  })
  .refine(
    ({ content, files }) => content !== undefined || files !== undefined,
    { path: ['content'], error: 'is required, unless files is given' },
  );
/** @public */
export type ManifestsRequest = z.infer<typeof manifestsRequestSchema>;

/** @internal */
export const appliedManifestsSchema = z.object({
  ready: z.boolean().describe('Whether every object is ready.'),
  objects: z.array(
    z.object({
      apiVersion: z.string(),
      kind: z.string(),
      name: z.string(),
      namespace: z.string().optional(),
      state: z.enum(['Ready', 'Pending', 'Failed']),
      message: z.string().optional().describe('Why it is not Ready.'),
    }),
  ),
});
/** @public */
export type AppliedManifests = z.infer<typeof appliedManifestsSchema>;
