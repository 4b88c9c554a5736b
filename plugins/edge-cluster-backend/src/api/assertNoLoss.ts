import { ConflictError } from '@backstage/errors';
import type {
  ClusterSpec,
  Loss,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { boundHostClaims } from '../hosts/hostClaims';
import { hasSharedNodes } from '../model/EdgeCluster';
import type { Holdings } from '../model/holdings';
import { readHoldings } from '../tenant/devices';
import { deadline } from '../util/timing';
import type { FoundCluster } from './ClusterDirectory';
import { onHost } from './hostErrors';
import { lossesIn } from './lossRules';
import type { TenantAccess } from './TenantAccess';

const MAX_LOSSES_NAMED = 5;
const HOLDINGS_TIMEOUT_MS = 10_000;

/** A 409 whose answer lists `losses`. */
export class LossError extends ConflictError {
  constructor(readonly losses: Loss[]) {
    const named = losses
      .slice(0, MAX_LOSSES_NAMED)
      .map(({ message }) => message);
    const others = losses.length - named.length;
    const more = others > 0 ? ` There are ${others} more.` : '';
    const list = named.join(' ') + more;
    super(`Nothing has been changed. ${list} To go ahead, set acceptLoss.`);
  }
}

/** Undefined if the cluster cannot be asked. */
export async function holdingsOf(
  access: TenantAccess,
  found: FoundCluster,
  limit?: number,
): Promise<Holdings | undefined> {
  const { apiFirstUpAt, holdings } = found.object.status ?? {};
  // The one Node of a cluster with shared nodes is neither a worker nor a device.
  if (!apiFirstUpAt || hasSharedNodes(found.object)) {
    return { volumes: [], devices: [] };
  }
  // A sleeping cluster has its holdings in the status. Until they are there, its API still answers.
  const signal = deadline(HOLDINGS_TIMEOUT_MS, 'it is slow');
  return (
    holdings ??
    access
      .dial(found, ({ client }) =>
        readHoldings(client.withSignal(signal), limit),
      )
      .catch(() => undefined)
  );
}

/** Throws unless the cluster can become `after` with no loss, or the caller accepts it. */
export async function assertNoLoss(
  access: TenantAccess,
  found: FoundCluster,
  after: ClusterSpec,
  { acceptLoss }: { acceptLoss?: boolean },
): Promise<void> {
  if (acceptLoss) {
    return;
  }
  let reading: Promise<Holdings | undefined> | undefined;
  const losses = await lossesIn({
    object: found.object,
    before: found.cluster,
    after,
    settings: access.settings,
    holdings: () => (reading ??= holdingsOf(access, found)),
    hostClaims: () =>
      onHost(found.host, boundHostClaims(found.host, found.object)),
  });
  if (losses.length > 0) {
    throw new LossError(losses);
  }
}
