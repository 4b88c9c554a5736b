import { useApi } from '@backstage/core-plugin-api';
import { useEffect, useRef, useState } from 'react';
import { edgeClusterApiRef } from '../../../../api/edgeClusterApiRef';
import { toFailure } from '../../../../api/Failure';
import { useRequest, type Request } from '../../../../hooks/useRequest';
import { saveFile } from '../../../../utils/saveFile';
import { LogTail } from './LogTail';
import type { LogSource } from './useLog';

// The file takes one line less than the most that the API gives, so that a longer log is known to be cut.
const ASKED_LINES = 100_000;
const IN_FILE = { lines: ASKED_LINES - 1, characters: 20_000_000 };

export interface LogDownload extends Omit<Request, 'send'> {
  /** Why the last file holds less than the whole log, if it does. */
  shortfall?: 'fileCut' | 'fileFromScreen';
  /** `onScreen` is saved if the pod no longer exists. */
  start(source: LogSource, onScreen?: string): void;
}

/** Saves a log as a file, with far more lines than are on screen. */
export function useLogDownload(): LogDownload {
  const api = useApi(edgeClusterApiRef);
  const { send, ...request } = useRequest();
  const [shortfall, setShortfall] = useState<LogDownload['shortfall']>();
  const underWay = useRef<AbortController>();
  useEffect(() => () => underWay.current?.abort(), []);

  async function download(source: LogSource, onScreen?: string): Promise<void> {
    const { clusterName, pod, container, previous } = source;
    const file = `${pod.name}.${container.name}${
      previous ? '.previous' : ''
    }.log`;
    underWay.current = new AbortController();
    setShortfall(undefined);
    const tail = new LogTail(IN_FILE);
    try {
      for await (const piece of api.readLog(
        clusterName,
        pod,
        { container: container.name, previous, tailLines: ASKED_LINES },
        { signal: underWay.current.signal },
      )) {
        tail.append(piece);
      }
      const { text, cut } = tail.read();
      saveFile(file, text);
      setShortfall(cut ? 'fileCut' : undefined);
    } catch (error) {
      if (!onScreen || toFailure(error).kind !== 'gone') {
        throw error;
      }
      saveFile(file, onScreen);
      setShortfall('fileFromScreen');
    }
  }

  return {
    ...request,
    shortfall,
    start: (source, onScreen) => send(() => download(source, onScreen)),
  };
}
