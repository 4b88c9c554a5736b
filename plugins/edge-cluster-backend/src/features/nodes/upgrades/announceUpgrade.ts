import {
  type Announcers,
  notifyOwners,
  recordOutcome,
} from '../../../engine/announce';
import type { StoredUpgrade } from '../../../model/deviceUpgrades';
import type { EdgeCluster } from '../../../model/EdgeCluster';

/** Puts the outcome in the history and the audit log, and tells the owner of a failure. */
export async function announceUpgrade(
  announcers: Announcers,
  cluster: EdgeCluster,
  { node, from, to, via = to, outcome = 'Failed', message }: StoredUpgrade,
): Promise<void> {
  const what = `the device ${node} from ${from} to ${via}`;
  const failure = outcome === 'Failed' ? message : undefined;
  await recordOutcome(announcers, cluster, {
    eventId: 'finish-node-upgrade',
    failure,
    ...{
      Succeeded: { reason: 'NodeUpgraded', did: `upgraded ${what}` },
      Failed: {
        reason: 'NodeUpgradeFailed',
        did: `could not upgrade ${what}. ${message}`,
      },
      Cancelled: {
        reason: 'NodeUpgradeCancelled',
        did: `cancelled the upgrade of ${what}. ${message}`,
      },
    }[outcome],
  });
  if (failure) {
    await notifyOwners(announcers, cluster, {
      title: `The device ${node} of ${cluster.metadata.name} was not upgraded`,
      description: failure,
      topic: 'Device upgrades',
      scope: `upgrade/${node}`,
    });
  }
}
