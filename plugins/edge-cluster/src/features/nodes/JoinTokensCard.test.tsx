import { screen, waitFor } from '@testing-library/react';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { joinToken, page } from '../../__testUtils__/fixtures';
import {
  cellsOf,
  click,
  poll,
  renderView,
} from '../../__testUtils__/renderView';
import { NodesContent } from './NodesContent';

describe('JoinTokensCard', () => {
  const route = 'DELETE join-tokens/abc123';
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers['join-tokens'] = () =>
      page([{ ...joinToken, nodeName: 'till-1' }]);
  });
  afterEach(() => jest.useRealTimers());

  it('lists a token, and goes when the last one is revoked', async () => {
    backend.handlers[route] = () => {
      backend.handlers['join-tokens'] = () => page([]);
      return new Response(null, { status: 204 });
    };
    await renderView(<NodesContent />, backend);
    expect(await cellsOf('abc123')).toEqual([
      'abc123',
      'till-1',
      '0 of 1',
      'No',
      'Tills',
      'user:default/kim',
      expect.stringContaining('2026'),
      expect.stringContaining('2031'),
      'Revoke',
    ]);
    await click('Revoke abc123');
    await waitFor(() => expect(screen.queryByText('Join tokens')).toBeNull());
  });

  it('says that a revocation waits for a cluster that does not answer', async () => {
    backend.handlers[route] = () => {
      backend.handlers['join-tokens'] = refuse(503, 'Error', 'No answer');
      return new Response('{}', { status: 202 });
    };
    await renderView(<NodesContent />, backend);
    await click('Revoke abc123');
    await poll();
    expect(screen.getByText(/revokes abc123 when it returns/)).toBeVisible();
  });

  it('says so when a token was not revoked', async () => {
    backend.handlers[route] = refuse(503, 'Error', 'The host is down');
    await renderView(<NodesContent />, backend);
    await click('Revoke abc123');
    expect(await screen.findByRole('alert')).toHaveTextContent(
      /not revoked.*The host is down/,
    );
    expect(screen.getByText('abc123')).toBeVisible();
  });

  it('does not pass off a failed list as an empty one', async () => {
    backend.handlers['join-tokens'] = refuse(500, 'Error', 'It broke');
    await renderView(<NodesContent />, backend);
    expect(await screen.findByRole('alert')).toHaveTextContent('It broke');
  });
});
