import { z } from 'zod';
import { clusterSchema } from './cluster';
import { dnsLabelSchema, ownerSchema } from './fields';
import { phaseSchema } from './status';

/** What every list takes. @internal */
export const listQuerySchema = z.strictObject({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe('Rows on a page: 100 unless given.'),
  cursor: z
    .string()
    .max(4096)
    .optional()
    .describe('The nextCursor of the page before.'),
  sort: z
    .string()
    .max(64)
    .optional()
    .describe('A field to sort by, with "-" in front for descending.'),
  q: z
    .string()
    .max(256)
    .optional()
    .describe('Keeps rows that contain this text, in any case.'),
});
/** @public */
export type ListQuery = z.infer<typeof listQuerySchema>;

/** The answer of a list of `item`. @internal */
export function pageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{
  items: z.ZodArray<Item>;
  totalItems: z.ZodInt;
  pageInfo: z.ZodObject<{ nextCursor: z.ZodOptional<z.ZodString> }>;
}> {
  return z.object({
    items: z.array(item),
    totalItems: z.int().describe('Rows that match, on all pages.'),
    pageInfo: z.object({ nextCursor: z.string().optional() }),
  });
}
/** @public */
export type Page<Item> = z.infer<
  ReturnType<typeof pageSchema<z.ZodType<Item>>>
>;

/** @internal */
export const labelSelectorSchema = z.string().max(1024).optional();

/** @internal */
export const clusterQuerySchema = listQuerySchema.extend({
  owner: ownerSchema.optional(),
  mine: z
    .stringbool()
    .optional()
    .describe('Only those that the caller or one of its groups owns.'),
  host: z.string().optional(),
  phase: phaseSchema.optional(),
  system: z.string().optional(),
  version: z
    .string()
    .max(63)
    .regex(
      /^v\d+\.\d+\S*$/,
      'must be like v1.34 or v1.34.3, with a plus sign written as %2B in a URL',
    )
    .optional()
    .describe(
      'Those that run this version, or are being upgraded to it. v1.34 stands for all of its patches.',
    ),
  offlineDevices: z
    .stringbool()
    .optional()
    .describe('Whether the cluster has a device that is offline.'),
  labelSelector: labelSelectorSchema.describe(
    'As in kubectl: region=north,tier in (a,b),!old',
  ),
});
/** @public */
export type ClusterQuery = z.infer<typeof clusterQuerySchema>;

/** @internal */
export const clusterPageSchema = pageSchema(clusterSchema).extend({
  unavailableHosts: z
    .array(z.string())
    .describe(
      'Hosts that cannot be listed now. Their clusters are missing, or shown as last seen.',
    ),
});
/** @public */
export type ClusterPage = z.infer<typeof clusterPageSchema>;

/** @internal */
export const serviceQuerySchema = listQuerySchema.extend({
  namespace: dnsLabelSchema.optional(),
});
/** @public */
export type ServiceQuery = z.infer<typeof serviceQuerySchema>;

/** @internal */
export const podQuerySchema = serviceQuerySchema.extend({
  node: z.string().max(253).optional(),
});
/** @public */
export type PodQuery = z.infer<typeof podQuerySchema>;
