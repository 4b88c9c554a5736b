import { useApiHolder } from '@backstage/core-plugin-api';
import { signalApiRef } from '@backstage/plugin-signals-react';
import {
  clusterSignalChannel,
  type ClusterSignal,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useEffect, useRef, type RefObject } from 'react';
import { listen } from '../api/listen';
import { useLatest } from './useLatest';

/** The signals that announce a change of a value. */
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
 * Calls `onSignal` for each matching signal, if the app has signals.
 * @returns Whether a signal has arrived on the channel, which is the only proof that signals work.
 */
export function useSignals(
  signals: Signals | undefined,
  onSignal: () => void,
): RefObject<boolean> {
  const api = useApiHolder().get(signalApiRef);
  const heard = useRef(false);
  const channel = signals?.channel;
  const latest = useLatest({ parts: signals?.parts, onSignal });

  useEffect(() => {
    heard.current = false;
    if (!api || !channel) {
      return undefined;
    }
    return listen(api, channel, signal => {
      heard.current = true;
      const { parts } = latest.current;
      if (!parts || parts.some(part => part === signal.part)) {
        latest.current.onSignal();
      }
    });
  }, [api, channel, latest]);

  return heard;
}
