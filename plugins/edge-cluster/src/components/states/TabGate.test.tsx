import { screen } from '@testing-library/react';
import { press } from '../../__testUtils__/dialog';
import { dropConnection, FakeBackend } from '../../__testUtils__/FakeBackend';
import { cluster, sleepingCluster, viewer } from '../../__testUtils__/fixtures';
import { poll, renderView } from '../../__testUtils__/renderView';
import { KubeconfigContent } from '../../features/access/kubeconfig';
import { NodesContent } from '../../features/nodes';
import { PodsContent } from '../../features/views/pods';
import { ServicesContent } from '../../features/views/services';

const ASLEEP = 'The cluster is asleep';
const TENANT_ROUTES = [
  'nodes',
  'pods',
  'services',
  'kubeconfigs',
  'join-tokens',
] as const;

describe('the tabs of a sleeping cluster', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers.cluster = () => sleepingCluster();
  });
  afterEach(() => jest.useRealTimers());
  const tenantCalls = (): number =>
    TENANT_ROUTES.flatMap(route => backend.calls(route)).length;

  it.each([
    ['Nodes', NodesContent],
    ['Pods', PodsContent],
    ['Services', ServicesContent],
    ['Kubeconfig', KubeconfigContent],
  ])('%s offers to wake it, and asks the tenant nothing', async (_, Tab) => {
    await renderView(<Tab />, backend);
    await poll(2);
    expect(screen.getByRole('heading', { name: ASLEEP })).toBeVisible();
    expect(screen.getByRole('button', { name: 'Wake' })).toBeEnabled();
    expect(tenantCalls()).toBe(0);
  });

  it('offer Wake only to those who may change the cluster', async () => {
    backend.handlers.permissions = () => viewer;
    await renderView(<PodsContent />, backend);
    await screen.findByText(/Its owner can wake it/);
    expect(screen.queryByRole('button')).toBeNull();
  });

  it('fill in at once after Wake', async () => {
    backend.handlers['PATCH cluster'] = () => {
      backend.handlers.cluster = () => cluster();
      return cluster();
    };
    await renderView(<PodsContent />, backend);
    await press('Wake');
    await poll(0);
    expect(backend.calls('PATCH cluster')[0].body).toEqual({ sleeping: false });
    expect(screen.getByText('web-1')).toBeVisible();
  });

  it('ask the tenant nothing until it is known whether it sleeps', async () => {
    backend.handlers.cluster = () => new Promise(() => {});
    await renderView(<NodesContent />, backend);
    await poll();
    expect(screen.getByRole('progressbar')).toBeVisible();
    expect(tenantCalls()).toBe(0);
  });

  it('fill in when it wakes, and stop as soon as it is to sleep again', async () => {
    await renderView(<PodsContent />, backend);
    await screen.findByText(ASLEEP);

    backend.handlers.cluster = () => cluster();
    await poll();
    await screen.findByText('web-1');

    backend.handlers.cluster = () =>
      sleepingCluster({ phase: 'Updating', message: 'Stopping the workers' });
    await poll();
    expect(screen.getByRole('status')).toHaveTextContent(
      `${ASLEEP}Stopping the workers`,
    );
    const before = tenantCalls();
    await poll(2);
    expect(tenantCalls()).toBe(before);
  });

  it.each([
    [
      'The cluster is being deleted',
      () => sleepingCluster({ phase: 'Deleting' }),
    ],
    ['The cluster cannot be reached', dropConnection],
  ])('turn to "%s"', async (title, handler) => {
    await renderView(<PodsContent />, backend);
    await screen.findByText(ASLEEP);
    backend.handlers.cluster = handler;
    await poll();
    expect(screen.getByRole('heading', { name: title })).toBeVisible();
    expect(tenantCalls()).toBe(0);
  });
});
