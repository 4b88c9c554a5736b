import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { clip } from './clip';
import { isRecord } from './json';

// Schemas for what a tenant sends. zod's own arrays and records report every bad item,
// which for a long one takes far more memory than the answer did.

/** Text, cut to a length. The default is that of the longest name in Kubernetes. */
export function clipped(maxLength: number = 253): z.ZodType<string> {
  return z.string().transform(text => clip(text, maxLength));
}

export const timestamp = z.iso.datetime({ offset: true }).max(40);

/** A time that any writer of the object sets. A malformed one is dropped, so it cannot fail a list. */
export const optionalTime = timestamp.optional().catch(undefined);

/** A Kubernetes quantity as a number. Anything else counts as absent. */
export const quantity = z
  .string()
  .max(64)
  .transform(parseQuantity)
  .optional()
  .catch(undefined);

/** An array's first `max` items, failing at the first bad item. Null and undefined count as empty. */
export function listOf<Item>(
  item: z.ZodType<Item>,
  max: number = Infinity,
): z.ZodType<Item[]> {
  return z
    .custom<unknown[]>(Array.isArray)
    .nullish()
    .transform((values, context) => {
      const items: Item[] = [];
      for (const value of values?.slice(0, max) ?? []) {
        const parsed = item.safeParse(value);
        if (!parsed.success) {
          context.addIssue({ code: 'custom', message: 'has a bad item' });
          return z.NEVER;
        }
        items.push(parsed.data);
      }
      return items;
    });
}

/** The first `max` entries of a map such as labels, each cut to what a label can be. */
export function textMap(max: number): z.ZodType<Record<string, string>> {
  return z
    .custom<Record<string, unknown>>(isRecord)
    .nullish()
    .transform((map): unknown => Object.entries(map ?? {}))
    .pipe(listOf(z.tuple([clipped(317), clipped(63)]), max))
    .transform(entries => Object.fromEntries(entries));
}

/** `what` names the value in the error, which never quotes it. */
export function checked<T>(
  schema: z.ZodType<T>,
  value: unknown,
  what: string,
): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) {
    throw new Error(`its ${what} is malformed`);
  }
  return parsed.data;
}
