import type { LoggerService } from '@backstage/backend-plugin-api';
import type { SignalsService } from '@backstage/plugin-signals-node';
import {
  ClusterSignal,
  clusterSignalChannel,
  FLEET_SIGNAL_CHANNEL,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Host } from '../../hosts/Host';
import { DEVICE_UPGRADES_ANNOTATION } from '../../model/deviceUpgrades';
import type { EdgeCluster } from '../../model/EdgeCluster';
import { errorMessage } from '../../util/errorMessage';
import { Throttle } from '../../util/Throttle';
import { Semaphore } from '../../util/Semaphore';
import { askBackstage } from '../../util/askBackstage';

const SIGNAL_INTERVAL_MS = 1_000;
const WARNING_INTERVAL_MS = 60_000;

function upgradesOf(cluster?: EdgeCluster): string | undefined {
  return cluster?.metadata.annotations?.[DEVICE_UPGRADES_ANNOTATION];
}

/** Tells open pages what to read again. Pages also poll, so a lost signal only delays an update. */
export class ClusterSignals {
  private readonly sending = new Throttle(SIGNAL_INTERVAL_MS);
  private readonly warnings = new Throttle(WARNING_INTERVAL_MS);
  private readonly semaphore = new Semaphore(8, 1_000);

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
        // The objects of the first list are not changes.
        if (name && host.clusters.hasListed) {
          tellFleet();
          this.tell(name, 'cluster');
          if (upgradesOf(before) !== upgradesOf(after)) {
            this.tell(name, 'nodes');
          }
        }
      },
    });
  }

  tell(cluster: string, part: ClusterSignal['part']): void {
    this.broadcast(clusterSignalChannel(cluster), part);
  }

  private broadcast(channel: string, part: ClusterSignal['part']): void {
    const recipients = { type: 'broadcast' } as const;
    const publish = (): Promise<void> =>
      askBackstage(
        'the events service',
        this.signals.publish({ recipients, channel, message: { part } }),
      );
    this.sending.run(`${channel} ${part}`, () =>
      this.semaphore
        .run(this.shutdown, publish)
        .catch(error => this.warn(error)),
    );
  }

  private warn(error: unknown): void {
    if (!this.shutdown.aborted) {
      this.warnings.run('', () =>
        this.logger.warn(`A signal was not sent: ${errorMessage(error)}`),
      );
    }
  }
}
