import { screen } from '@testing-library/react';
import {
  dropConnection,
  FakeBackend,
  refuse,
} from '../../__testUtils__/FakeBackend';
import { cluster, page, pod } from '../../__testUtils__/fixtures';
import { poll, renderView } from '../../__testUtils__/renderView';
import { PodsContent } from '../../features/views/pods';

const notUp = refuse(409, 'ConflictError', 'The API is not up');
const notFound = refuse(404, 'NotFoundError', 'No cluster store-042');
const neverUp = { message: 'The volume is not bound', apiFirstUpAt: undefined };

describe('the states of a tab', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
  });
  afterEach(() => jest.useRealTimers());

  it('is loading until the first answer', async () => {
    backend.handlers.pods = () => new Promise(() => {});
    await renderView(<PodsContent />, backend);
    await poll();
    expect(screen.getByRole('progressbar', { name: 'Loading' })).toBeVisible();
  });

  it.each<[string, Partial<FakeBackend['handlers']>, string]>([
    ['No pods', { pods: () => page([]) }, 'deploy something'],
    [
      'You do not have access to this cluster',
      { pods: refuse(403, 'NotAllowedError', 'Only retail may look') },
      'Only retail may look',
    ],
    [
      'You do not have access to this cluster',
      {
        pods: refuse(403, 'NotAllowedError', 'Not even later'),
        cluster: () => cluster({ phase: 'Provisioning', ...neverUp }),
      },
      'Not even later',
    ],
    [
      'Your session has ended',
      { pods: refuse(401, 'AuthenticationError', 'Token expired') },
      'Token expired',
    ],
    ['The cluster is still provisioning', { pods: notUp }, 'The API is not up'],
    [
      'The cluster is still provisioning',
      {
        pods: refuse(503, 'ServiceUnavailableError', 'Refused'),
        cluster: () => cluster({ phase: 'Provisioning', ...neverUp }),
      },
      'The volume is not bound',
    ],
    [
      "The cluster's API is not up",
      {
        pods: notUp,
        cluster: () => cluster({ phase: 'Degraded', message: 'Crash loop' }),
      },
      'Crash loop',
    ],
    [
      'The cluster cannot be reached',
      { pods: refuse(503, 'ServiceUnavailableError', 'Timed out') },
      'Timed out',
    ],
    [
      'The cluster cannot be reached',
      { pods: dropConnection, cluster: dropConnection },
      'Failed to fetch',
    ],
    [
      'This cluster does not exist',
      { pods: notFound, cluster: notFound },
      'No cluster store-042',
    ],
    [
      'The cluster has failed',
      { pods: notUp, cluster: () => cluster({ phase: 'Failed', ...neverUp }) },
      'The volume is not bound',
    ],
    [
      'The cluster is being deleted',
      {
        cluster: () =>
          cluster({ phase: 'Deleting', message: 'Waiting for a volume' }),
      },
      'Waiting for a volume',
    ],
    [
      'The request failed',
      { pods: refuse(500, 'Error', 'Out of memory') },
      'Out of memory',
    ],
    [
      'The request failed',
      { pods: () => new Response('', { status: 404 }) },
      '404',
    ],
  ])('says "%s" (%#)', async (title, handlers, detail) => {
    Object.assign(backend.handlers, handlers);
    await renderView(<PodsContent />, backend);
    await screen.findByRole('heading', { name: title });
    expect(screen.getByRole('status')).toHaveTextContent(detail);
    expect(screen.queryByRole('table')).toBeNull();
  });

  it('turns from provisioning into the table by itself', async () => {
    backend.handlers.pods = notUp;
    backend.handlers.cluster = () =>
      cluster({ phase: 'Provisioning', ...neverUp });
    await renderView(<PodsContent />, backend);
    await screen.findByText('The volume is not bound');

    backend.handlers.pods = () => page([pod('web-1')]);
    backend.handlers.cluster = () =>
      cluster({ phase: 'Provisioning', message: 'Waiting for workers' });
    await poll();
    expect(await screen.findByText('web-1')).toBeVisible();
    expect(screen.getByRole('status')).toHaveTextContent('Waiting for workers');

    backend.handlers.cluster = () => cluster();
    await poll();
    expect(screen.queryByRole('status')).toBeNull();
  });

  it('keeps the very same rows through a failed refresh, and says so until it recovers', async () => {
    await renderView(<PodsContent />, backend);
    const cell = await screen.findByText('web-1');

    backend.handlers.pods = dropConnection;
    await poll();
    expect(await screen.findByRole('status')).toHaveTextContent(
      /Could not refresh.*Failed to fetch/,
    );
    expect(cell).toBeInTheDocument();

    backend.handlers.pods = () => page([pod('web-1'), pod('web-2')]);
    await poll();
    await screen.findByText('web-2');
    expect(screen.queryByRole('status')).toBeNull();
    expect(cell).toBeInTheDocument();
  });

  describe('while a wake or an upgrade restarts the API server', () => {
    const refused = refuse(503, 'ServiceUnavailableError', 'ECONNREFUSED');
    beforeEach(() => {
      backend.handlers.cluster = () =>
        cluster({ phase: 'Updating', message: 'Waiting for the servers' });
    });

    it('says that it is starting, unless it is still unreachable once Ready', async () => {
      backend.handlers.pods = refused;
      await renderView(<PodsContent />, backend);
      expect(await screen.findByRole('status')).toHaveTextContent(
        "The cluster's API is startingWaiting for the servers",
      );
      backend.handlers.cluster = () => cluster();
      expect(await screen.findByText('ECONNREFUSED')).toBeVisible();
    });

    it('keeps the rows, and reports no fault', async () => {
      await renderView(<PodsContent />, backend);
      await screen.findByText('web-1');
      backend.handlers.pods = refused;
      await screen.findByText(/API is restarting/);
      expect(screen.getByText('web-1')).toBeVisible();
      expect(screen.queryByText(/ECONNREFUSED/)).toBeNull();
    });
  });

  it('drops the rows of a cluster that is gone', async () => {
    await renderView(<PodsContent />, backend);
    await screen.findByText('web-1');
    backend.handlers.pods = notFound;
    await poll();
    await screen.findByText('This cluster does not exist');
    expect(screen.queryByText('web-1')).toBeNull();
  });
});
