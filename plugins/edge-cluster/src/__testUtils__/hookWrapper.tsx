import { signalApiRef } from '@backstage/plugin-signals-react';
import { TestApiProvider } from '@backstage/test-utils';
import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { ReactNode } from 'react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { FakeBackend } from './FakeBackend';
import { FakeSignals } from './FakeSignals';

/** A `wrapper` for `renderHook`, with an API client and so a cache of its own. */
export function hookWrapper(
  signals = new FakeSignals(),
): (props: { children?: ReactNode }) => JSX.Element {
  const client = new EdgeClusterClient(new FakeBackend());
  return ({ children }) => (
    <TestApiProvider
      apis={[
        [edgeClusterApiRef, client],
        [signalApiRef, signals],
      ]}
    >
      {children}
    </TestApiProvider>
  );
}

export function setVisibility(state: DocumentVisibilityState): void {
  jest.spyOn(document, 'visibilityState', 'get').mockReturnValue(state);
  document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
}
