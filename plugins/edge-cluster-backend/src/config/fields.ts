import {
  normalizeOwner,
  ownerSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';

export const normalizedOwnerSchema = ownerSchema.transform(owner =>
  String(normalizeOwner(owner)),
);

/** YAML reads `true` and `8` as other types than the text that Kubernetes wants. */
export const textMapSchema = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean()]).transform(String),
);

export const placementFields = {
  nodeSelector: textMapSchema.default({}),
  tolerations: z
    .array(
      z.strictObject({
        key: z.string().optional(),
        operator: z.enum(['Exists', 'Equal']).optional(),
        value: z.string().optional(),
        effect: z
          .enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute'])
          .optional(),
        tolerationSeconds: z.int().optional(),
      }),
    )
    .default([]),
};

/** The arguments of `refine` for an object that must have exactly one of these keys. */
export function exactlyOneOf(
  ...keys: string[]
): [(value: Record<string, unknown>) => boolean, string] {
  return [
    value => keys.filter(key => value[key] !== undefined).length === 1,
    `needs exactly one of ${keys.slice(0, -1).join(', ')} and ${keys.at(-1)}`,
  ];
}

export function areDistinct<Item>(key: keyof Item, items: Item[]): boolean {
  return new Set(items.map(item => item[key])).size === items.length;
}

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
