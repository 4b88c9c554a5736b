import type {
  ContainerDetails,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { useId, useState } from 'react';
import type { Failure } from '../../../../api/Failure';
import { usePolled } from '../../../../hooks/usePolled';
import { hasLog } from '../containerTrouble';
import { LogTail, type LogText } from './LogTail';

const ON_SCREEN = { lines: 5_000, characters: 300_000 };
const PAINT_INTERVAL_MS = 200;

export interface LogSource {
  clusterName: string;
  pod: PodName;
  container: ContainerDetails;
  previous: boolean;
}

/** Neither `text` nor `failure` means loading. */
export interface Log extends Partial<LogText> {
  failure?: Failure;
  /** How often the container had restarted when the text was read. */
  restarts?: number;
}

/** Reports the end of a log a few times a second at most, however fast its lines arrive. */
async function readThrottled(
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

/** The end of a log. The current run's log is followed, and stays as it is while `paused`. */
export function useLog(source: LogSource, paused: boolean): Log {
  const { clusterName, pod, container, previous } = source;
  const { name, state, restarts } = container;
  // Another run becomes the previous one when a back-off begins, which is before the count of restarts rises.
  const run = previous
    ? `${name} ${restarts} ${container.previous?.since}`
    : name;
  const [log, setLog] = useState<Log & { run?: string }>({});
  const [connected, setConnected] = useState(false);
  const live = !previous && state === 'Running';
  const query = {
    container: name,
    previous,
    follow: !previous,
    // One line more than fits shows whether earlier lines are left out.
    tailLines: ON_SCREEN.lines + 1,
  };

  function show(next: LogText): void {
    setConnected(true);
    // After a restart, the last run's lines stay until the new run has some.
    setLog(old =>
      old.run === run && old.text && !next.text
        ? old
        : { ...next, run, restarts },
    );
  }

  // Polling reconnects, since the backend or a proxy ends a followed log after some minutes.
  const key = ['log', useId(), run, restarts, live];
  const { failure, superseded } = usePolled(
    hasLog(container) && !paused ? key : undefined,
    (api, options) =>
      readThrottled(api.readLog(clusterName, pod, query, options), next => {
        if (!options.signal?.aborted) {
          show(next);
        }
      }).finally(() => setConnected(false)),
    { once: !live, tenant: clusterName },
  );
  // The last failure stays in the cache until a stream ends, so a stream that works hides it.
  return {
    ...(log.run === run && log),
    failure: superseded || connected ? undefined : failure,
  };
}
