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

const MAX_NAMED = 5;
const PATIENCE_MS = 10_000;

/** A 409 whose answer lists `losses`. */
export class LossError extends ConflictError {
  constructor(readonly losses: Loss[]) {
    const named = losses.slice(0, MAX_NAMED).map(({ message }) => message);
    const more =
      losses.length > MAX_NAMED
        ? [`There are ${losses.length - MAX_NAMED} more.`]
        : [];
    super(
      [
        'Nothing has been changed.',
        ...named,
        ...more,
        'To go ahead, set acceptLoss.',
      ].join(' '),
    );
  }
}

/** The one judge of what a request would lose. */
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
    // One that has only just been told to sleep still answers.
    const awake = { ...found, cluster: { ...found.cluster, sleeping: false } };
    return (
      holdings ??
      this.access
        .connect(awake, ({ client }) =>
          readHoldings(client.withSignal(deadline(PATIENCE_MS, 'it is slow'))),
        )
        .catch(() => undefined)
    );
  }
}
