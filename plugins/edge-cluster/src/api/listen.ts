import type {
  SignalApi,
  SignalSubscriber,
} from '@backstage/plugin-signals-react';
import type { ClusterSignal } from '@edge-cluster/backstage-plugin-edge-cluster-common';

type Listener = (signal: Partial<ClusterSignal>) => void;

interface Subscription {
  listeners: Set<Listener>;
  subscriber?: SignalSubscriber;
}

const subscriptions = new WeakMap<SignalApi, Map<string, Subscription>>();

function subscribe(api: SignalApi, channel: string): Subscription {
  const listeners = new Set<Listener>();
  try {
    const subscriber = api.subscribe<ClusterSignal>(channel, signal =>
      listeners.forEach(listener => listener(signal)),
    );
    return { listeners, subscriber };
  } catch {
    // Backstage's client needs crypto.randomUUID, which a page on plain HTTP lacks. Polling goes on.
    return { listeners };
  }
}

/**
 * Listens to a channel until the returned function is called. Listeners share one subscription,
 * since Backstage's client opens a socket for each one that is made before it has connected.
 */
export function listen(
  api: SignalApi,
  channel: string,
  listener: Listener,
): () => void {
  const channels = subscriptions.get(api) ?? new Map<string, Subscription>();
  subscriptions.set(api, channels);
  const subscription = channels.get(channel) ?? subscribe(api, channel);
  channels.set(channel, subscription);
  subscription.listeners.add(listener);
  return () => {
    subscription.listeners.delete(listener);
    if (subscription.listeners.size === 0) {
      channels.delete(channel);
      subscription.subscriber?.unsubscribe();
    }
  };
}
