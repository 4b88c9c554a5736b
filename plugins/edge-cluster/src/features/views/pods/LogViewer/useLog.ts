import { useApi } from '@backstage/core-plugin-api';
import type { PodName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useEffect, useRef, useState } from 'react';
import { edgeClusterApiRef } from '../../../../api/edgeClusterApiRef';
import { isDenied, toFailure, type Failure } from '../../../../api/Failure';
import { repeat } from '../../../../hooks/repeat';
import { POLL_INTERVAL_MS } from '../../../../hooks/usePolled';
import { LogTail, type LogText } from './LogTail';

const TAIL_LINES = 1_000;
const ON_SCREEN = { lines: 5_000, characters: 300_000 };
const PAINT_INTERVAL_MS = 200;

export interface LogSource extends PodName {
  clusterName: string;
  container: string;
  previous: boolean;
}

export interface LogOptions {
  follow: boolean;
  /** Whether the container runs now. Absent if it has never started, and so has no log. */
  running?: boolean;
  /** While following, a new count moves on to the new run. */
  restarts: number;
}

export interface Log extends Partial<LogText> {
  failure?: Failure;
  /** How often the container had restarted when the text was read. */
  restarts?: number;
}

/** Reports the end of a log a few times a second at most, however fast it comes. */
async function watch(
  pieces: AsyncIterable<string>,
  report: (log: LogText) => void,
): Promise<void> {
  const tail = new LogTail(ON_SCREEN);
  let timer: ReturnType<typeof setTimeout> | undefined;
  function paint(): void {
    clearTimeout(timer);
    timer = undefined;
    report(tail.read());
  }
  try {
    for await (const piece of pieces) {
      tail.append(piece);
      timer ??= setTimeout(paint, PAINT_INTERVAL_MS);
    }
    paint();
  } finally {
    if (timer) {
      paint();
    }
  }
}

/** The end of a log. Turning `follow` off keeps the text as it is. */
export function useLog(source: LogSource, options: LogOptions): Log {
  const { clusterName, namespace, name, container, previous } = source;
  const { follow, running, restarts } = options;
  const api = useApi(edgeClusterApiRef);
  const key = `${container} ${previous}`;
  const [log, setLog] = useState<Log & { key?: string }>({});
  const keyOnScreen = useRef<string>();

  useEffect(() => {
    if (running === undefined || (!follow && keyOnScreen.current === key)) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const query = { container, previous, follow, tailLines: TAIL_LINES };

    function show(change: Log): void {
      if (!signal.aborted) {
        keyOnScreen.current = change.failure ? undefined : key;
        setLog(old => {
          const kept: Log = old.key === key ? old : {};
          // The last run's lines stay until a new run has some.
          const isNews = change.text || (!change.failure && !kept.text);
          return {
            ...kept,
            ...(isNews && { ...change, restarts }),
            failure: change.failure,
            key,
          };
        });
      }
    }

    repeat(async () => {
      try {
        const pod = { namespace, name };
        await watch(api.readLog(clusterName, pod, query, { signal }), show);
        // The backend, or a proxy, ends a followed log after some minutes.
        return follow && running ? POLL_INTERVAL_MS : undefined;
      } catch (error) {
        const failure = toFailure(error);
        show({ failure });
        const final = isDenied(failure) || failure.kind === 'gone';
        return final ? undefined : POLL_INTERVAL_MS;
      }
    }, signal);
    return () => controller.abort();
  }, [
    api,
    clusterName,
    namespace,
    name,
    container,
    previous,
    key,
    follow,
    running,
    restarts,
  ]);

  return log.key === key ? log : {};
}
