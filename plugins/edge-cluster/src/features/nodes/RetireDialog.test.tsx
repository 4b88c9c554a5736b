import { screen, waitFor } from '@testing-library/react';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import { node, page } from '../../__testUtils__/fixtures';
import { click, renderView } from '../../__testUtils__/renderView';
import { NodesContent } from './NodesContent';

describe('Retire', () => {
  const route = 'DELETE nodes/till-1';
  let backend: FakeBackend;
  const removeWith = (abandonedPods: string[]) => () => {
    backend.handlers.nodes = () => page([node]);
    return { name: 'till-1', abandonedPods, pending: false, revokedTokens: [] };
  };
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers.nodes = () =>
      page([node, { ...node, name: 'till-1', type: 'device' }]);
    backend.handlers[route] = removeWith([]);
  });
  afterEach(() => jest.useRealTimers());

  async function open() {
    await renderView(<NodesContent />, backend);
    await click('Retire till-1');
  }

  it('is offered for devices only, and asks first', async () => {
    await open();
    await click('Cancel');
    expect(screen.getAllByRole('button', { name: /^Retire/ })).toHaveLength(1);
    expect(backend.calls(route)).toEqual([]);
  });

  it('removes the row without waiting for a poll', async () => {
    await open();
    await click('Retire');
    await waitFor(() => expect(screen.queryByText('till-1')).toBeNull());
    expect(screen.queryByRole('dialog')).toBeNull();
  });

  it('offers another try or force when a budget holds pods', async () => {
    backend.handlers[route] = refuse(
      409,
      'ConflictError',
      'A budget holds shop/web-1',
    );
    await open();
    await click('Retire');
    expect(await screen.findByRole('alert')).toHaveTextContent('shop/web-1');
    await click('Try again');
    await screen.findByRole('alert');

    backend.handlers[route] = removeWith(['shop/web-1']);
    await click('Force');
    expect(
      await screen.findByRole('dialog', { name: 'till-1 is retired' }),
    ).toHaveTextContent(/had not stopped.*shop\/web-1/);
    expect(backend.calls(route).map(call => call.query)).toEqual([
      {},
      {},
      { force: 'true' },
    ]);
  });

  it.each([
    [{ revokedTokens: ['abc123'] }, /is retired.*tokens are revoked.*abc123/],
    [{ pending: true }, /is being retired.*when it returns/],
  ])('warns of the restart, and reports %j', async (answer, text) => {
    backend.handlers[route] = () => ({ ...removeWith([])(), ...answer });
    await open();
    expect(screen.getByRole('dialog')).toHaveTextContent('API restarts');
    await click('Retire');
    await screen.findByText('Done');
    expect(screen.getByRole('dialog')).toHaveTextContent(text);
  });

  it('lets the user uncordon a device that a held retirement left cordoned', async () => {
    const uncordon = 'POST nodes/till-1/uncordon';
    backend.handlers[route] = refuse(409, 'ConflictError', 'A budget holds it');
    backend.handlers[uncordon] = refuse(503, 'Error', 'Timed out');
    await open();
    await click('Retire');
    await screen.findByText(/stays cordoned/);
    await click('Cancel');
    await click('Uncordon till-1');
    expect(await screen.findByRole('alert')).toHaveTextContent('Timed out');

    backend.handlers[uncordon] = () => {
      const device = {
        ...node,
        name: 'till-1',
        type: 'device',
        status: 'Ready',
      };
      backend.handlers.nodes = () => page([device]);
      return device;
    };
    await click('Uncordon till-1');
    await waitFor(() => expect(screen.queryByText('Uncordon')).toBeNull());
  });

  it('offers no force for another failure', async () => {
    backend.handlers[route] = refuse(503, 'Error', 'The host is down');
    await open();
    await click('Retire');
    expect(await screen.findByRole('alert')).toHaveTextContent('host is down');
    expect(screen.queryByRole('button', { name: 'Force' })).toBeNull();
  });
});
