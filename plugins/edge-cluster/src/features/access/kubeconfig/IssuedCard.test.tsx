import { fireEvent, screen, waitFor, within } from '@testing-library/react';
import { FakeBackend, refuse } from '../../../__testUtils__/FakeBackend';
import {
  editor,
  grant,
  page,
  sleepingCluster,
  stranger,
} from '../../../__testUtils__/fixtures';
import { cellsOf, click, renderView } from '../../../__testUtils__/renderView';
import { KubeconfigContent } from './KubeconfigContent';

const cardToGo = () =>
  waitFor(() => expect(screen.queryByText('Issued kubeconfigs')).toBeNull());
const confirm = () =>
  fireEvent.click(
    within(screen.getByRole('dialog')).getByRole('button', {
      name: 'Revoke all',
    }),
  );

describe('IssuedCard', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers.kubeconfigs = () => page([grant]);
  });
  afterEach(() => jest.useRealTimers());

  function revoke() {
    backend.handlers.kubeconfigs = () => page([]);
    return { revoked: 1 };
  }

  it('lists who has which role, where, since and until when, newest first', async () => {
    backend.handlers.kubeconfigs = () =>
      page([
        grant,
        { ...grant, id: 'g2', role: 'edit', namespaces: ['a', 'b'] },
      ]);
    await renderView(<KubeconfigContent />, backend);
    expect(await cellsOf('g1')).toEqual([
      'g1',
      'user:default/kim',
      'admin',
      'All namespaces',
      expect.stringContaining('2026'),
      expect.stringContaining('2031'),
      'Revoke',
    ]);
    expect((await cellsOf('g2')).slice(2, 4)).toEqual(['edit', 'a, b']);
    expect(backend.calls('kubeconfigs')[0].query.sort).toBe('-createdAt');
  });

  it('is not asked for by a stranger', async () => {
    backend.handlers.permissions = () => stranger;
    await renderView(<KubeconfigContent />, backend);
    await screen.findByText(/^You may not get/);
    expect(backend.calls('kubeconfigs')).toEqual([]);
  });

  it('lets an editor revoke their own, but not all', async () => {
    backend.handlers.permissions = () => editor;
    backend.handlers['DELETE kubeconfigs/g1'] = revoke;
    await renderView(<KubeconfigContent />, backend);
    await screen.findByText(/^Your kubeconfigs/);
    expect(screen.queryByRole('button', { name: 'Revoke all' })).toBeNull();
    await click('Revoke g1');
    await cardToGo();
  });

  it('revokes all only after a confirmation, and says when it could not', async () => {
    const route = 'DELETE kubeconfigs';
    backend.handlers[route] = refuse(503, 'Error', 'Timed out');
    await renderView(<KubeconfigContent />, backend);
    await click('Revoke all');
    await click('Cancel');
    expect(backend.calls(route)).toEqual([]);

    await click('Revoke all');
    confirm();
    expect(await screen.findByRole('alert')).toHaveTextContent(
      /may still work.*Timed out/,
    );

    backend.handlers[route] = revoke;
    confirm();
    await cardToGo();
    expect(screen.queryByRole('dialog')).toBeNull();
  });

  it('revokes all of a sleeping cluster, for when it returns', async () => {
    backend.handlers.cluster = () => sleepingCluster();
    backend.handlers['DELETE kubeconfigs'] = () => ({
      revoked: 0,
      pending: true,
    });
    await renderView(<KubeconfigContent />, backend);
    await click('Revoke all');
    confirm();
    expect(
      await screen.findByText(/revokes them when it returns/),
    ).toBeVisible();
  });

  it('does not pass off a failed list as an empty one', async () => {
    backend.handlers.kubeconfigs = refuse(503, 'Error', 'Timed out');
    await renderView(<KubeconfigContent />, backend);
    expect(await screen.findByRole('alert')).toHaveTextContent('Timed out');
  });
});
