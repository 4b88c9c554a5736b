import { z } from 'zod';

/** @internal */
export const hostChecksSchema = z.object({
  items: z.array(
    z.object({
      name: z.string(),
      status: z
        .enum(['Pass', 'Warn', 'Fail'])
        .describe(
          'With a Fail, a cluster with the defaults cannot be made, or for a check named shared… one with shared nodes.',
        ),
      message: z.string().describe('What was found, and what to do about it.'),
    }),
  ),
});
/** @public */
export type HostChecks = z.infer<typeof hostChecksSchema>;
/** @internal */
export type HostCheck = HostChecks['items'][number];
