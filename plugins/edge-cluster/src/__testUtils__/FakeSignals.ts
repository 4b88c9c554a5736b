import type {
  SignalApi,
  SignalSubscriber,
} from '@backstage/plugin-signals-react';
import type { ClusterSignal } from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** The signals API of an app, with the test in the place of the backend. */
export class FakeSignals implements SignalApi {
  readonly subscriptions = new Set<{
    channel: string;
    onMessage(message: never): void;
  }>();

  subscribe(
    channel: string,
    onMessage: (message: never) => void,
  ): SignalSubscriber {
    const subscription = { channel, onMessage };
    this.subscriptions.add(subscription);
    return { unsubscribe: () => void this.subscriptions.delete(subscription) };
  }

  publish(channel: string, message: Partial<ClusterSignal> = {}): void {
    for (const subscription of this.subscriptions) {
      if (subscription.channel === channel) {
        subscription.onMessage(message as never);
      }
    }
  }
}
