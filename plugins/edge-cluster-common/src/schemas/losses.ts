import { isError } from '@backstage/errors';
import { z } from 'zod';

/** Something that a request would destroy or cut off without naming it. @internal */
export const lossSchema = z.object({
  kind: z
    .enum(['Volume', 'Device', 'Network', 'Cluster'])
    .describe('The list may grow.'),
  name: z
    .string()
    .describe("A volume's claim as namespace/name, a node, or the cluster."),
  message: z.string().describe('What would happen to it.'),
});

/** @public */
export type Loss = z.infer<typeof lossSchema>;

const refusalSchema = z.object({ losses: z.array(lossSchema).min(1) });

/** The losses that a call of the client was refused for. Undefined for any other error. @public */
export function lossesOf(error: unknown): Loss[] | undefined {
  return isError(error)
    ? refusalSchema.safeParse(error.body).data?.losses
    : undefined;
}
