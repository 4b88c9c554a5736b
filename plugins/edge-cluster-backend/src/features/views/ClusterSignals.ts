import type { LoggerService } from '@backstage/backend-plugin-api';
import type { SignalsService } from '@backstage/plugin-signals-node';
import {
  ClusterSignal,
  clusterSignalChannel,
  FLEET_SIGNAL_CHANNEL,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import { errorMessage } from '../../util/errorMessage';
import { Throttle } from '../../util/Throttle';
import { Semaphore } from '../../util/Semaphore';
import { askBackstage } from '../../util/askBackstage';

const SIGNAL_INTERVAL_MS = 1_000;
const WARNING_INTERVAL_MS = 60_000;

/** Tells open pages what to read again. They poll too, so a signal that is lost only delays them. */
export class ClusterSignals {
  private readonly sending = new Throttle(SIGNAL_INTERVAL_MS);
  private readonly warnings = new Throttle(WARNING_INTERVAL_MS);
  private readonly turns = new Semaphore(8, 1_000);

  constructor(
    private readonly signals: SignalsService,
    private readonly logger: LoggerService,
    private readonly shutdown: AbortSignal,
  ) {}

  follow(host: Host): void {
    const tellFleet = (): void =>
      this.broadcast(FLEET_SIGNAL_CHANNEL, 'cluster');
    host.subscribe({
      onListed: tellFleet,
      onLost: tellFleet,
      onClusterChange: (before, after) => {
        const name = (after ?? before)?.metadata.name;
        // The first list is no change.
        if (name && host.clusters.hasListed) {
          tellFleet();
          this.tell(name, 'cluster');
        }
      },
    });
  }

  tell(cluster: string, part: ClusterSignal['part']): void {
    this.broadcast(clusterSignalChannel(cluster), part);
  }

  private broadcast(channel: string, part: ClusterSignal['part']): void {
    this.sending.run(`${channel} ${part}`, () =>
      this.publish(channel, { part }).catch(error => this.warn(error)),
    );
  }

  private async publish(
    channel: string,
    message: ClusterSignal,
  ): Promise<void> {
    const endTurn = await this.turns.take(this.shutdown);
    await askBackstage(
      'the events service',
      this.signals.publish({
        recipients: { type: 'broadcast' },
        channel,
        message,
      }),
    ).finally(endTurn);
  }

  private warn(error: unknown): void {
    if (!this.shutdown.aborted) {
      this.warnings.run('', () =>
        this.logger.warn(`A signal was not sent: ${errorMessage(error)}`),
      );
    }
  }
}
