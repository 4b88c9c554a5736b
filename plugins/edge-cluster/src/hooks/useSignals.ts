import { useApiHolder } from '@backstage/core-plugin-api';
import { signalApiRef } from '@backstage/plugin-signals-react';
import {
  clusterSignalChannel,
  type ClusterSignal,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useEffect, useRef, type RefObject } from 'react';
import { listen } from '../api/listen';

/** The signals that say that a value has changed. It need not be memoised. */
export interface Signals {
  channel: string;
  /** Absent for every signal on the channel. */
  parts?: Array<ClusterSignal['part']>;
}

export function clusterSignals(
  name: string,
  ...parts: Array<ClusterSignal['part']>
): Signals {
  return { channel: clusterSignalChannel(name), parts };
}

/**
 * Calls `onSignal`, which must be memoised, if the app has signals.
 * @returns Whether any has come on the channel. Nothing else proves that they work.
 */
export function useSignals(
  signals: Signals | undefined,
  onSignal: () => void,
): RefObject<boolean> {
  const api = useApiHolder().get(signalApiRef);
  const heard = useRef(false);
  const channel = signals?.channel;
  const parts = signals?.parts?.join();

  useEffect(() => {
    heard.current = false;
    if (!api || !channel) {
      return undefined;
    }
    return listen(api, channel, signal => {
      heard.current = true;
      if (!parts || parts.split(',').some(part => part === signal.part)) {
        onSignal();
      }
    });
  }, [api, channel, parts, onSignal]);

  return heard;
}
