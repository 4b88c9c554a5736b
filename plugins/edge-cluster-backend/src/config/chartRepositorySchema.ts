import { z } from 'zod';

export const chartRepositorySchema = z.strictObject({
  url: z
    .url({
      protocol: /^(https?|oci)$/,
      error: 'must be an https, http or oci URL',
      abort: true,
    })
    .refine(
      url => new URL(url).username + new URL(url).password === '',
      'must hold no credentials: use credentialsSecret',
    )
    .transform(url => url.replace(/\/+$/, '')),
  credentialsSecret: z.string().min(1).optional(),
  plainHttp: z.boolean().optional(),
});
export type ChartRepository = z.output<typeof chartRepositorySchema>;
