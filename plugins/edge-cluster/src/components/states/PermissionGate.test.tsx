import { fireEvent, screen } from '@testing-library/react';
import {
  dropConnection,
  FakeBackend,
  refuse,
} from '../../__testUtils__/FakeBackend';
import {
  editor,
  joinToken,
  node,
  page,
  stranger,
  viewer,
} from '../../__testUtils__/fixtures';
import { poll, renderView } from '../../__testUtils__/renderView';
import { KubeconfigContent } from '../../features/access/kubeconfig';
import { NodesContent } from '../../features/nodes';
import { PodsContent } from '../../features/views/pods';
import { ServicesContent } from '../../features/views/services';

const NO_LOOK = 'You may not look inside this cluster';
const TABS = [
  ['nodes', NodesContent, NO_LOOK],
  ['pods', PodsContent, NO_LOOK],
  ['services', ServicesContent, NO_LOOK],
  [
    'options',
    KubeconfigContent,
    'You may not get a kubeconfig for this cluster',
  ],
] as const;

describe('what a user may do', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers.nodes = () => page([{ ...node, type: 'device' }]);
    backend.handlers['join-tokens'] = () => page([joinToken]);
  });
  afterEach(() => jest.useRealTimers());

  describe.each(TABS)('on the tab that needs %s', (route, Tab, refusal) => {
    it('offers and asks for nothing until that is known', async () => {
      backend.handlers.permissions = () => new Promise(() => {});
      await renderView(<Tab />, backend);
      await poll();
      expect(screen.getByRole('progressbar')).toBeVisible();
      expect(screen.queryByRole('button')).toBeNull();
      expect(backend.calls(route)).toEqual([]);
    });

    it('gives a stranger one explanation', async () => {
      backend.handlers.permissions = () => stranger;
      await renderView(<Tab />, backend);
      await poll();
      expect(screen.getByRole('status')).toHaveTextContent(refusal);
      expect(screen.queryByRole('button')).toBeNull();
      expect(backend.calls(route)).toEqual([]);
    });
  });

  it('says so when the policy hides the cluster', async () => {
    backend.handlers.permissions = refuse(403, 'NotAllowedError', 'Hidden');
    await renderView(<NodesContent />, backend);
    expect(await screen.findByRole('status')).toHaveTextContent(
      /do not have access.*Hidden/,
    );
  });

  it('shows a viewer the nodes, and no way to join or retire', async () => {
    backend.handlers.permissions = () => viewer;
    await renderView(<NodesContent />, backend);
    await screen.findByText('worker-0');
    expect(
      screen.queryByText(/Add device|Retire|Actions|Join tokens/),
    ).toBeNull();
    expect(backend.calls('join-tokens')).toEqual([]);

    backend.handlers.nodes = () => page([]);
    await poll();
    await screen.findByText('No nodes');
    expect(screen.queryByText(/Add device/)).toBeNull();
  });

  it('lets a user join devices without looking inside', async () => {
    backend.handlers.permissions = () => ({ ...stranger, join: true });
    await renderView(<NodesContent />, backend);
    await screen.findByText('Join tokens');
    expect(screen.getByRole('button', { name: 'Add device' })).toBeEnabled();
    expect(backend.calls('nodes')).toEqual([]);
  });

  it('shows no nodes to a user who is narrowed to namespaces', async () => {
    backend.handlers.permissions = () => editor;
    await renderView(<NodesContent />, backend);
    await screen.findByText('Your access covers some namespaces only');
    expect(backend.calls('nodes')).toEqual([]);
  });

  it('filters by those namespaces only, and lets go of one that is withdrawn', async () => {
    const lastQuery = () => backend.calls('pods').at(-1)?.query;
    backend.handlers.permissions = () => editor;
    await renderView(<PodsContent />, backend);
    const filter = await screen.findByLabelText('Namespace');
    expect([...filter.children].map(option => option.textContent)).toEqual([
      'All of yours',
      'shop',
      'tills',
    ]);
    fireEvent.change(filter, { target: { value: 'shop' } });
    await poll(0);
    expect(lastQuery()).toEqual({ limit: '25', namespace: 'shop' });

    backend.handlers.permissions = () => ({ ...editor, namespaces: ['tills'] });
    await poll();
    await poll();
    expect(lastQuery()).toEqual({ limit: '25' });
  });

  it('follows a change of access, but not a failed refresh', async () => {
    backend.handlers.permissions = () => stranger;
    await renderView(<PodsContent />, backend);
    await screen.findByText(NO_LOOK);

    backend.handlers.permissions = () => viewer;
    await poll();
    const cell = await screen.findByText('web-1');

    backend.handlers.permissions = dropConnection;
    await poll();
    expect(cell).toBeInTheDocument();

    backend.handlers.permissions = () => stranger;
    await poll();
    expect(cell).not.toBeInTheDocument();
  });
});
