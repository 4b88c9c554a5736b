import { useApi } from '@backstage/core-plugin-api';
import { useState } from 'react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { toFailure, type Failure } from '../api/Failure';
import { cacheOf, reloadPolled } from '../api/queryCache';

export interface Request {
  busy: boolean;
  /** Why the last attempt failed. */
  failure?: Failure;
  send(attempt: () => Promise<unknown>): Promise<void>;
  forgetFailure(): void;
}

/** Tracks a request that the user starts. After a success, whatever the page polls is loaded again. */
export function useRequest(): Request {
  const cache = cacheOf(useApi(edgeClusterApiRef));
  const [state, setState] = useState<Pick<Request, 'busy' | 'failure'>>({
    busy: false,
  });

  async function send(attempt: () => Promise<unknown>): Promise<void> {
    setState({ busy: true });
    try {
      await attempt();
      reloadPolled(cache);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, failure: toFailure(error) });
    }
  }

  return {
    ...state,
    send,
    forgetFailure: () => setState(({ busy }) => ({ busy })),
  };
}
