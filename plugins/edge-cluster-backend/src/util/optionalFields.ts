import { z } from 'zod';

export function optionalText(description: string): z.ZodOptional<z.ZodString> {
  return z.string().optional().describe(description);
}

export function optionalFlag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}
