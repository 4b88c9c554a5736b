import { EntityProvider } from '@backstage/plugin-catalog-react';
import { signalApiRef } from '@backstage/plugin-signals-react';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import { EdgeClusterClient } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { act, fireEvent, screen, within } from '@testing-library/react';
import { edgeClusterApiRef } from '../api/edgeClusterApiRef';
import { POLL_INTERVAL_MS } from '../hooks/usePolled';
import type { FakeBackend } from './FakeBackend';
import { FakeSignals } from './FakeSignals';
import { entity } from './fixtures';

export async function renderView(
  view: JSX.Element,
  backend: FakeBackend,
  signals = new FakeSignals(),
  url = '/',
): Promise<void> {
  await renderInTestApp(
    <TestApiProvider
      apis={[
        [edgeClusterApiRef, new EdgeClusterClient(backend)],
        [signalApiRef, signals],
      ]}
    >
      <EntityProvider entity={entity}>{view}</EntityProvider>
    </TestApiProvider>,
    { routeEntries: [url] },
  );
  // The permissions come first, and then what they allow.
  await poll(0);
}

/** Lets rounds of polling pass, under fake timers. */
export async function poll(rounds = 1): Promise<void> {
  await act(() => jest.advanceTimersByTimeAsync(rounds * POLL_INTERVAL_MS));
}

export async function click(name: string): Promise<void> {
  fireEvent.click(await screen.findByRole('button', { name }));
}

/** The text of each cell in the row that has this name. */
export async function cellsOf(name: string): Promise<Array<string | null>> {
  const row = await screen.findByRole('row', { name: new RegExp(`^${name} `) });
  return within(row)
    .getAllByRole('cell')
    .map(cell => cell.textContent);
}
