import { ConflictError } from '@backstage/errors';
import type {
  ClusterSpec,
  Loss,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Holdings } from '../model/holdings';
import { readHoldings } from '../tenant/devices';
import { deadline } from '../util/timing';
import type { FoundCluster } from './ClusterDirectory';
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
    super(
      `Nothing has been changed. ${named.join(
        ' ',
      )}${more} To go ahead, set acceptLoss.`,
    );
  }
}

/** Decides for every kind of request what it would destroy or cut off. */
export class Losses {
  constructor(private readonly access: TenantAccess) {}

  /** Throws unless the cluster can become `after` with no loss, or the caller accepts it. */
  async check(
    found: FoundCluster,
    after: ClusterSpec,
    { acceptLoss }: { acceptLoss?: boolean },
  ): Promise<void> {
    let reading: Promise<Holdings | undefined> | undefined;
    const losses = acceptLoss
      ? []
      : await lossesIn({
          object: found.object,
          before: found.cluster,
          after,
          settings: this.access.settings,
          holdings: () => (reading ??= this.holdingsOf(found)),
        });
    if (losses.length > 0) {
      throw new LossError(losses);
    }
  }

  private async holdingsOf(found: FoundCluster): Promise<Holdings | undefined> {
    const { apiFirstUpAt, holdings } = found.object.status ?? {};
    if (!apiFirstUpAt) {
      return { volumes: [], devices: [] };
    }
    // A sleeping cluster has its holdings in the status. Until they are there, its API still answers.
    const signal = deadline(HOLDINGS_TIMEOUT_MS, 'it is slow');
    return (
      holdings ??
      this.access
        .dial(found, ({ client }) => readHoldings(client.withSignal(signal)))
        .catch(() => undefined)
    );
  }
}
