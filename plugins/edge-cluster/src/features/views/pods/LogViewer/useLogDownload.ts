import { useApi } from '@backstage/core-plugin-api';
import { useEffect, useRef, useState } from 'react';
import { edgeClusterApiRef } from '../../../../api/edgeClusterApiRef';
import { useRequest, type Request } from '../../../../hooks/useRequest';
import { saveFile } from '../../../access/kubeconfig/saveFile';
import { LogTail } from './LogTail';
import type { LogSource } from './useLog';

// One line less than the most that the API gives, so that a longer log is known to be cut.
const ASKED_LINES = 100_000;
const IN_FILE = { lines: ASKED_LINES - 1, characters: 20_000_000 };

export interface LogDownload extends Omit<Request, 'send'> {
  /** The last file holds only the end of its log. */
  cut: boolean;
  start(source: LogSource): void;
}

/** Saves a log as a file, with far more of it than is on screen. */
export function useLogDownload(): LogDownload {
  const api = useApi(edgeClusterApiRef);
  const { send, ...request } = useRequest();
  const [cut, setCut] = useState(false);
  const underWay = useRef<AbortController>();
  useEffect(() => () => underWay.current?.abort(), []);

  async function download(source: LogSource): Promise<void> {
    const { clusterName, namespace, name, container, previous } = source;
    underWay.current = new AbortController();
    const tail = new LogTail(IN_FILE);
    for await (const piece of api.readLog(
      clusterName,
      { namespace, name },
      { container, previous, tailLines: ASKED_LINES },
      { signal: underWay.current.signal },
    )) {
      tail.append(piece);
    }
    const file = tail.read();
    setCut(file.cut);
    saveFile(
      `${name}.${container}${previous ? '.previous' : ''}.log`,
      file.text,
    );
  }

  return { ...request, cut, start: source => send(() => download(source)) };
}
