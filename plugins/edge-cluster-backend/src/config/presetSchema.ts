import { z } from 'zod';

/** A ready-made add-on. */
export const presetSchema = z.discriminatedUnion('name', [z.strictObject({ name: z.literal('portainer') })]);

export type PresetConfig = z.output<typeof presetSchema>;
