import { ConflictError } from '@backstage/errors';
import type { Loss } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { holdingsOf, LossError } from '../../../api/assertNoLoss';
import type { FoundCluster } from '../../../api/ClusterDirectory';
import type { TenantAccess } from '../../../api/TenantAccess';
import { breakageOf, hasVolume } from '../../../model/backupRules';
import type { Holdings } from '../../../model/holdings';
import { podName } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import { assertIdle, assertValidSpec } from '../requestWork';

// More devices than one cluster is made for, so that the owner gets every name.
const MAX_LOSSES = 1_000;

/** A rotation needs the cluster's identity and its datastore, but not its API. */
export function assertMayRotate(found: FoundCluster): void {
  const { object, cluster } = found;
  assertIdle(found);
  assertValidSpec(found);
  const mendsIt = cluster.status.conditions.some(
    ({ reason }) => reason === 'RotatedKeysLost',
  );
  const obstacle =
    (!mendsIt && breakageOf(object)) ||
    (cluster.status.datastore?.ready === 0 && 'its datastore is down');
  if (obstacle) {
    throw new ConflictError(
      `The keys of the cluster "${cluster.name}" cannot be rotated, since ${obstacle}. ${cluster.status.message}`.trim(),
    );
  }
}

/** `holdings` is undefined for a cluster that cannot be asked. */
export function rotationLosses(
  name: string,
  holdings: Holdings | undefined,
  losesDisks: boolean,
): Loss[] {
  const devices = holdings?.devices.map(device => ({
    name: device.name,
    message: `The device ${device.name} would lose its credentials and its Node, and must enrol again.`,
  })) ?? [
    {
      name,
      message:
        'The cluster cannot list its devices, and any that it has must enrol again.',
    },
  ];
  const volumes = holdings?.volumes.map(({ claim, worker }) => ({
    name: claim,
    message: `The data of the volume ${claim} is on ${podName(
      'worker',
      worker,
    )}, whose ephemeral disk would be lost in its restart.`,
  })) ?? [
    {
      name,
      message:
        "The cluster cannot list its volumes, and any data on its workers' ephemeral disks would be lost.",
    },
  ];
  return [
    ...devices.map((loss): Loss => ({ kind: 'Device', ...loss })),
    ...(losesDisks ? volumes : []).map(
      (loss): Loss => ({ kind: 'Volume', ...loss }),
    ),
  ];
}

/** Throws if a rotation would cut off a device or destroy a volume. */
export async function assertRotationLosesNothing(
  access: TenantAccess,
  found: FoundCluster,
): Promise<void> {
  const { object, cluster } = found;
  // A rotation replaces each worker's pod, and an ephemeral worker's disk goes with its pod.
  const losesDisks = !hasVolume(object) && mostWorkers(cluster) > 0;
  const holdings = await holdingsOf(access, found, MAX_LOSSES);
  const losses = rotationLosses(cluster.name, holdings, losesDisks);
  if (losses.length > 0) {
    throw new LossError(losses);
  }
}
