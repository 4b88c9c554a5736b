import { z } from 'zod';

/** @internal */
export const deviceUpgradeSchema = z.object({
  id: z.string(),
  phase: z
    .enum([
      'Waiting',
      'Downloading',
      'Draining',
      'Installing',
      'Finishing',
      'Succeeded',
      'Failed',
      'Cancelled',
    ])
    .describe('The last three are final.'),
  message: z.string().describe('What is happening, or why it has ended.'),
  from: z.string().describe("The device's version."),
  to: z.string().describe("The cluster's version."),
  via: z
    .string()
    .optional()
    .describe('The version being installed, if a minor version lies between.'),
  requestedBy: z.string(),
  requestedAt: z.string().meta({ format: 'date-time' }),
  since: z
    .string()
    .meta({ format: 'date-time' })
    .describe('When the phase began.'),
});
/** @public */
export type DeviceUpgrade = z.infer<typeof deviceUpgradeSchema>;

export const upgradeAnswerSchema = z.object({
  name: z.string(),
  pending: z
    .boolean()
    .describe("False if the device already runs the cluster's version."),
  upgrade: deviceUpgradeSchema.optional().describe('Present if pending.'),
});

/** @internal */
export function hasUpgradeEnded({
  phase,
}: Pick<DeviceUpgrade, 'phase'>): boolean {
  return ['Succeeded', 'Failed', 'Cancelled'].includes(phase);
}

/** Whether the device has yet to be told to install anything. @internal */
export function mayCancelUpgrade({
  phase,
}: Pick<DeviceUpgrade, 'phase'>): boolean {
  return ['Waiting', 'Downloading', 'Draining'].includes(phase);
}
