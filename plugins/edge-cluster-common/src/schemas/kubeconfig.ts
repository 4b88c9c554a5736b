import { z } from 'zod';
import { durationSchema } from './fields';

/** @public */
export const kubeconfigRequestSchema = z.strictObject({
  role: z
    .enum(['admin'], 'must be admin: this release issues no other role')
    .optional()
    .describe('What the holder may do in the cluster.'),
  ttl: durationSchema
    .optional()
    .describe('How long it works: from 10m to the configured maximum.'),
});
/** @public */
export type KubeconfigRequest = z.infer<typeof kubeconfigRequestSchema>;

/** @public */
export const issuedKubeconfigSchema = z.object({
  id: z.string(),
  expiresAt: z.string().meta({ format: 'date-time' }),
  kubeconfig: z
    .string()
    .describe(
      'The file, as YAML text. It is not stored, so it is given only once.',
    ),
});
/** @public */
export type IssuedKubeconfig = z.infer<typeof issuedKubeconfigSchema>;
