import { ConflictError } from '@backstage/errors';
import {
  type DeviceUpgrade,
  hasUpgradeEnded,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { z } from 'zod';
import { annotationOf, API_GROUP, type EdgeCluster } from './EdgeCluster';

/** Requests and their progress share one annotation, so that a cancellation cannot cross the order to install. */
export const DEVICE_UPGRADES_ANNOTATION = `${API_GROUP}/device-upgrades`;

// An object's annotations may take 256 KiB in all, and revocations take up to 90.
export const MAX_UPGRADES = 100;
export const MAX_UPGRADE_MESSAGE_LENGTH = 400;

const outcomeSchema = z.enum(['Succeeded', 'Failed', 'Cancelled']);

// This is a stored format. A later release may only add optional fields.
const storedUpgradeSchema = z.object({
  node: z.string(),
  id: z.string(),
  phase: z.enum([
    'Waiting',
    'Downloading',
    'Draining',
    'Installing',
    'Finishing',
    ...outcomeSchema.options,
  ]),
  message: z.string(),
  from: z.string(),
  to: z.string(),
  via: z.string().optional(),
  requestedBy: z.string(),
  requestedAt: z.string(),
  since: z.string(),
  /** Names one attempt to the device. Present from Downloading to Installing. */
  order: z.string().optional(),
  /** The phase that follows Finishing. */
  outcome: outcomeSchema.optional(),
});
export type StoredUpgrade = z.infer<typeof storedUpgradeSchema>;

const storedUpgradesSchema = z.object({
  formatVersion: z.literal(1),
  upgrades: z.array(storedUpgradeSchema),
});

/** The last upgrade of each device, in the order of the requests. */
export function deviceUpgradesOf(cluster: EdgeCluster): StoredUpgrade[] {
  return (
    annotationOf(cluster, DEVICE_UPGRADES_ANNOTATION, storedUpgradesSchema)
      ?.upgrades ?? []
  );
}

/** When the list is full, the oldest upgrades that have ended make room. */
export function deviceUpgradesAnnotation(
  all: StoredUpgrade[],
): Record<string, string> {
  const surplus = Math.max(all.length - MAX_UPGRADES, 0);
  const dropped = all.filter(hasUpgradeEnded).slice(0, surplus);
  if (dropped.length < surplus) {
    throw new ConflictError(
      `A cluster can have at most ${MAX_UPGRADES} device upgrades that wait. Try again when some have ended.`,
    );
  }
  const upgrades = all.filter(upgrade => !dropped.includes(upgrade));
  return upgrades.length > 0
    ? {
        [DEVICE_UPGRADES_ANNOTATION]: JSON.stringify({
          formatVersion: 1,
          upgrades,
        }),
      }
    : {};
}

/** A tenant's words take one byte for each character, so that they cannot crowd out the revocations. */
export function plainText(text: string): string {
  return text.replace(/["\\]/g, "'").replace(/[^ -~]+/g, ' ');
}

export function inPhase(
  upgrade: StoredUpgrade,
  phase: StoredUpgrade['phase'],
  message: string,
  fields: Partial<StoredUpgrade> = {},
): StoredUpgrade {
  const hasOrder = ['Downloading', 'Draining', 'Installing'].includes(phase);
  return {
    ...upgrade,
    phase,
    message: plainText(message).slice(0, MAX_UPGRADE_MESSAGE_LENGTH),
    since: phase === upgrade.phase ? upgrade.since : new Date().toISOString(),
    order: hasOrder ? upgrade.order : undefined,
    outcome: undefined,
    ...fields,
  };
}

export function toDeviceUpgrade({
  node: _node,
  order: _order,
  outcome: _outcome,
  ...upgrade
}: StoredUpgrade): DeviceUpgrade {
  return upgrade;
}

/** The upgrade to show on a node's row. One that ended before the node joined was that of an earlier machine. */
export function upgradeOfNode(
  upgrades: StoredUpgrade[],
  { name, createdAt }: { name: string; createdAt: string },
): DeviceUpgrade | undefined {
  const upgrade = upgrades.find(({ node }) => node === name);
  return !upgrade ||
    (hasUpgradeEnded(upgrade) &&
      Date.parse(upgrade.since) < Date.parse(createdAt))
    ? undefined
    : toDeviceUpgrade(upgrade);
}
