import { randomBytes } from 'node:crypto';
import { ConflictError } from '@backstage/errors';
import { hasUpgradeEnded } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../../hosts/Host';
import {
  deviceUpgradesAnnotation,
  deviceUpgradesOf,
  type StoredUpgrade,
} from '../../../model/deviceUpgrades';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { hasDeparted } from '../../../model/operations';
import { sameJson } from '../../../util/json';
import { CONFLICT, retryOnConflict } from '../../../util/retryOnConflict';

/** Changes a cluster's upgrades as they are now, and returns the new list. */
export function changeUpgrades(
  host: Host,
  { metadata: { name, uid } }: EdgeCluster,
  change: (upgrades: StoredUpgrade[]) => StoredUpgrade[],
  dryRun: boolean = false,
): Promise<StoredUpgrade[]> {
  return retryOnConflict(name, async () => {
    const current = await host.fetch(name);
    // A move has copied the list by then.
    if (current?.metadata.uid !== uid || hasDeparted(current)) {
      throw new ConflictError(
        `The cluster "${name}" is changing hosts, or is gone. Try again in a moment.`,
      );
    }
    const before = deviceUpgradesOf(current);
    const after = change(before);
    const annotation = deviceUpgradesAnnotation(after);
    return dryRun ||
      sameJson(before, after) ||
      (await host.annotate(current, annotation))
      ? after
      : CONFLICT;
  });
}

export interface UpgradeRequest {
  devices: Array<{ name: string; version: string }>;
  /** The cluster's version. */
  to: string;
  requestedBy: string;
  dryRun?: boolean;
}

/**
 * Queues an upgrade for each device that has none under way, and returns all the cluster's upgrades.
 * It calls no tenant: the step checks each device when its turn comes. `deviceUpgradesOf` reads the progress.
 */
export function requestDeviceUpgrades(
  host: Host,
  cluster: EdgeCluster,
  { devices, to, requestedBy, dryRun }: UpgradeRequest,
): Promise<StoredUpgrade[]> {
  const now = new Date().toISOString();
  const queue = (
    upgrades: StoredUpgrade[],
    { name, version }: UpgradeRequest['devices'][number],
  ): StoredUpgrade[] =>
    upgrades.some(each => each.node === name && !hasUpgradeEnded(each))
      ? upgrades
      : [
          ...upgrades.filter(({ node }) => node !== name),
          {
            node: name,
            id: randomBytes(6).toString('hex'),
            phase: 'Waiting',
            message: 'Waiting to begin.',
            from: version,
            to,
            requestedBy,
            requestedAt: now,
            since: now,
          },
        ];
  return changeUpgrades(
    host,
    cluster,
    upgrades => devices.reduce(queue, upgrades),
    dryRun,
  );
}
