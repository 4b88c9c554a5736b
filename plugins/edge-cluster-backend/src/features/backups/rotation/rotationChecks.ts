import { ConflictError } from '@backstage/errors';
import type { Loss } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { holdingsOf, LossError } from '../../../api/assertNoLoss';
import type { FoundCluster } from '../../../api/ClusterDirectory';
import type { TenantAccess } from '../../../api/TenantAccess';
import { breakageOf, hasVolume } from '../../../model/backupRules';
import type { Holdings } from '../../../model/holdings';
import { podName } from '../../../model/names';
import { mostWorkers } from '../../../model/specRules';
import { isSpent } from '../../../tenant/admissions';
import { type DeviceToken, listDeviceTokens } from '../../../tenant/joinTokens';
import { deadline } from '../../../util/timing';
import { assertIdle, assertValidSpec } from '../requestWork';

// More devices than one cluster is made for, so that the owner gets every name.
const MAX_LOSSES = 1_000;
const TOKENS_TIMEOUT_MS = 10_000;

/** A rotation needs the cluster's identity and its datastore, but not its API. */
export function assertMayRotate(found: FoundCluster): void {
  const { object, cluster } = found;
  assertIdle(found);
  assertValidSpec(found);
  const obstacle =
    breakageOf(object) ||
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

/** The devices that are still in their boxes. `tokens` is undefined if they cannot be listed. */
export function tokenLosses(
  name: string,
  tokens: Array<Pick<DeviceToken, 'token' | 'admissions'>> | undefined,
): Loss[] {
  const losses = tokens
    ?.filter(({ admissions }) => !isSpent(admissions))
    .slice(0, MAX_LOSSES)
    .map(({ token: { id, nodeName, requireApproval } }) => ({
      name: nodeName ?? id,
      message: `The join token ${id} would be revoked before ${
        nodeName ?? 'all its machines'
      } could join. ${
        requireApproval
          ? 'It needs approval, so a machine that holds it must get a new join command.'
          : 'A machine that holds it can join only if it is issued again.'
      }`,
    })) ?? [
    {
      name,
      message:
        'The cluster cannot list its join tokens, and any that it has would be revoked.',
    },
  ];
  return losses.map(loss => ({ kind: 'Device', ...loss }));
}

function tokensOf(
  access: TenantAccess,
  found: FoundCluster,
): Promise<DeviceToken[] | undefined> {
  const signal = deadline(TOKENS_TIMEOUT_MS, 'it is slow');
  return access
    .dial(found, ({ client }) => listDeviceTokens(client.withSignal(signal)))
    .catch(() => undefined);
}

/** Throws if a rotation would cut off a device, joined or not, or destroy a volume. */
export async function assertRotationLosesNothing(
  access: TenantAccess,
  found: FoundCluster,
): Promise<void> {
  const { object, cluster } = found;
  // A rotation replaces each worker's pod, and an ephemeral worker's disk goes with its pod.
  const losesDisks = !hasVolume(object) && mostWorkers(cluster) > 0;
  const [holdings, tokens] = await Promise.all([
    holdingsOf(access, found, MAX_LOSSES),
    cluster.workers.shared ? [] : tokensOf(access, found),
  ]);
  const losses = [
    ...rotationLosses(cluster.name, holdings, losesDisks),
    ...tokenLosses(cluster.name, tokens),
  ];
  if (losses.length > 0) {
    throw new LossError(losses);
  }
}
