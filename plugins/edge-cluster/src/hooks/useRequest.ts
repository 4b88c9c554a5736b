import { useState } from 'react';
import { toFailure, type Failure } from '../api/Failure';

export interface Request {
  busy: boolean;
  /** Why the last attempt failed. */
  failure?: Failure;
  send(attempt: () => Promise<void>): Promise<void>;
  forgetFailure(): void;
}

/** Tracks a request that the user starts. */
export function useRequest(): Request {
  const [state, setState] = useState<Pick<Request, 'busy' | 'failure'>>({
    busy: false,
  });

  async function send(attempt: () => Promise<void>): Promise<void> {
    setState({ busy: true });
    try {
      await attempt();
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
