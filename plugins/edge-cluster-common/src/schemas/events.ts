import { z } from 'zod';
import { pageSchema, serviceQuerySchema } from './list';

const sourceSchema = z
  .enum(['change', 'tenant'])
  .describe('A change made through this API, or an Event inside the cluster.');

/** @internal */
export const eventRowSchema = z.object({
  name: z.string(),
  source: sourceSchema,
  type: z.string().describe('Normal or Warning.'),
  reason: z.string(),
  message: z.string(),
  object: z.string().describe('What it is about, such as Pod/web-1.'),
  namespace: z.string().optional().describe('Absent for a change.'),
  actor: z.string().optional().describe('Who made the change.'),
  count: z.int(),
  lastSeenAt: z.string().meta({ format: 'date-time' }),
});
/** @public */
export type EventRow = z.infer<typeof eventRowSchema>;

/** @internal */
export const eventQuerySchema = serviceQuerySchema.extend({
  source: sourceSchema.optional(),
});

/** @internal */
export const eventPageSchema = pageSchema(eventRowSchema).extend({
  tenantUnavailable: z
    .string()
    .optional()
    .describe("Why the cluster's own Events are missing, if they are."),
});
