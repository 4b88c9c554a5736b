import { z } from 'zod';

/** What a cluster has that a change could destroy or cut off. */
export const holdingsSchema = z.object({
  volumes: z
    .array(z.object({ worker: z.int(), claim: z.string() }))
    .describe('The volumes whose data is on a worker, the last worker first.'),
  devices: z
    .array(z.object({ name: z.string(), joinedAt: z.string() }))
    .describe('The joined devices, oldest first.'),
});

export type Holdings = z.infer<typeof holdingsSchema>;
