import {
  EntityProvider,
  entityRouteRef,
} from '@backstage/plugin-catalog-react';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import {
  EdgeClusterClient,
  type Backup,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fireEvent, screen } from '@testing-library/react';
import {
  confirmAndSubmit,
  dialog,
  field,
  fill,
  isDialogOpen,
  press,
  submit,
  submitButton,
} from '../../__testUtils__/dialog';
import { FakeBackend, refuse } from '../../__testUtils__/FakeBackend';
import {
  cluster,
  entity,
  options,
  page,
  sleepingCluster,
  viewer,
} from '../../__testUtils__/fixtures';
import { poll } from '../../__testUtils__/renderView';
import { edgeClusterApiRef } from '../../api/edgeClusterApiRef';
import { BackupsContent } from './BackupsContent';

const id = '3f2a9c81d4e7-20260113030000-a1b2c3';
const backup: Backup = {
  id,
  cluster: 'store-042',
  clusterId: '3f2a9c81d4e7',
  owner: 'group:default/retail',
  phase: 'Completed',
  message: '',
  reason: 'OnDemand',
  createdAt: '2026-01-13T03:00:00Z',
  distribution: 'k3s',
  version: 'v1.34.10+k3s1',
  sizeBytes: 3 * 2 ** 20,
};

describe('BackupsContent', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
    backend.handlers.backups = () => page([backup]);
  });
  afterEach(() => jest.useRealTimers());

  async function show() {
    await renderInTestApp(
      <TestApiProvider
        apis={[[edgeClusterApiRef, new EdgeClusterClient(backend)]]}
      >
        <EntityProvider entity={entity}>
          <BackupsContent />
        </EntityProvider>
      </TestApiProvider>,
      { mountedRoutes: { '/catalog/:namespace/:kind/:name': entityRouteRef } },
    );
    // The permissions, the options and the list come in turn.
    for (let step = 0; step < 3; step++) {
      await poll(0);
    }
  }
  const bodies = (route: string) =>
    backend
      .calls(route)
      .filter(({ query }) => !query.dryRun)
      .map(({ body }) => body);

  it('lists backups, and lets the server page, sort and search', async () => {
    const failed = {
      ...backup,
      id: 'other',
      phase: 'Failed',
      message: 'The store is full',
    };
    backend.handlers.backups = () => page([backup, failed], 60, 'next');
    await show();
    expect(screen.getByText(id).closest('tr')).toHaveTextContent(
      /CompletedOn request v1.34.10\+k3s13MiRestoreCloneDelete$/,
    );
    expect(screen.getByText('The store is full')).toBeVisible();
    expect(screen.queryByLabelText('Restore other')).toBeNull();

    const query = () => backend.calls('backups').at(-1)?.query;
    await press('Next page');
    expect(query()).toEqual({
      cluster: 'store-042',
      limit: '25',
      cursor: 'next',
      sort: '-createdAt',
    });
    fireEvent.click(screen.getByText('Size'));
    fireEvent.change(screen.getByLabelText('Search'), {
      target: { value: 'a1b' },
    });
    await poll(0.2);
    expect(query()).toEqual({
      cluster: 'store-042',
      limit: '25',
      sort: 'sizeBytes',
      q: 'a1b',
    });
  });

  it('says why no backup was taken, and shows a new one at once', async () => {
    backend.handlers.backups = () => page([]);
    backend.handlers['POST backups'] = refuse(
      409,
      'ConflictError',
      'One is waiting',
    );
    await show();
    expect(screen.getByText('No backups')).toBeVisible();
    await press('Take backup');
    expect(screen.getByText('One is waiting')).toBeVisible();

    backend.handlers['POST backups'] = () => backup;
    backend.handlers.backups = () => page([{ ...backup, phase: 'Running' }]);
    await press('Take backup');
    expect(screen.getByText('Running')).toBeVisible();
    expect(screen.queryByText('One is waiting')).toBeNull();
  });

  it('restores a cluster whose API is down, and shows the operation', async () => {
    backend.handlers.cluster = () =>
      cluster({ phase: 'Degraded', message: 'The volume is lost' });
    backend.handlers['POST restore'] = refuse(400, 'InputError', 'Wrong key');
    await show();
    expect(screen.getByText('The volume is lost')).toBeVisible();
    await press(`Restore ${id}`);
    expect(submitButton()).toBeDisabled();
    await confirmAndSubmit();
    expect(dialog()).toHaveTextContent('Wrong key');

    const restoring = cluster({
      phase: 'Updating',
      operation: {
        id: 'op1',
        type: 'Restore',
        phase: 'Running',
        message: 'Loading the data',
        startedAt: backup.createdAt,
      },
    });
    backend.handlers['POST restore'] = () => restoring;
    backend.handlers.cluster = () => restoring;
    await submit();
    expect(bodies('POST restore')[1]).toEqual({ backupId: id });
    expect(screen.getByText('Loading the data')).toBeVisible();
    expect(screen.getByLabelText(`Restore ${id}`)).toBeDisabled();
  });

  it('says that a restore backs up first, unless that is turned off', async () => {
    backend.handlers['POST restore'] = ({ query }) => ({
      ...cluster(),
      safetyBackup:
        query.skipBackup === 'true'
          ? { planned: false, message: 'None, as asked' }
          : { planned: true, message: 'Kept for 7d' },
    });
    await show();
    await press(`Restore ${id}`);
    expect(dialog()).toHaveTextContent('Kept for 7d');

    fireEvent.click(field('Restore without a backup of the present data'));
    await poll(0);
    expect(dialog()).toHaveTextContent('None, as asked');
    await confirmAndSubmit();
    expect(backend.calls('POST restore').at(-1)?.query).toEqual({
      skipBackup: 'true',
    });
  });

  it('says until when a backup from before a restore is kept', async () => {
    backend.handlers.backups = () =>
      page([
        { ...backup, reason: 'Restore', expiresAt: '2031-06-15T12:00:00Z' },
      ]);
    await show();
    expect(screen.getByText(id).closest('tr')).toHaveTextContent(
      /Before a restore.*Kept until .*2031/,
    );
  });

  it('clones shared nodes along, and warns that workloads start', async () => {
    const workers = { shared: true };
    backend.handlers.cluster = () => ({ ...cluster(), workers });
    backend.handlers['POST clusters'] = () => cluster();
    await show();
    await press(`Clone ${id}`);
    fill('Name of the clone', 'copy');
    expect(dialog()).toHaveTextContent('Workloads start at once');
    await submit();
    expect(bodies('POST clusters')).toMatchObject([{ workers }]);
  });

  it('clones without workers, and links to the new entity', async () => {
    backend.handlers['POST clusters'] = refuse(
      409,
      'ConflictError',
      'The name is taken',
    );
    await show();
    await press(`Clone ${id}`);
    fill('Name of the clone', 'Not a name');
    expect(submitButton()).toBeDisabled();
    fill('Name of the clone', 'copy');
    await submit();
    expect(dialog()).toHaveTextContent('The name is taken');

    backend.handlers['POST clusters'] = () => ({
      ...cluster(),
      name: 'copy',
      entityRef: 'resource:edge/copy',
    });
    fill('Owner', 'group:default/qa');
    fireEvent.click(field('Start with the same workers as store-042'));
    expect(dialog()).toHaveTextContent('Workloads keep their Secrets');
    await submit();
    expect(bodies('POST clusters')).toEqual([
      {
        name: 'copy',
        owner: 'group:default/retail',
        fromBackup: { id },
      },
      {
        name: 'copy',
        owner: 'group:default/qa',
        fromBackup: { id },
        workers: { count: 2 },
      },
    ]);
    expect(screen.getByText('Open copy').closest('a')).toHaveAttribute(
      'href',
      '/catalog/edge/resource/copy',
    );
  });

  it('deletes a backup once the name is typed', async () => {
    backend.handlers[`DELETE backups/${id}`] = () => {
      backend.handlers.backups = () => page([]);
      return backup;
    };
    await show();
    await press(`Delete ${id}`);
    expect(submitButton()).toBeDisabled();
    await confirmAndSubmit();
    expect(isDialogOpen()).toBe(false);
    expect(screen.getByText('No backups')).toBeVisible();
  });

  it('shows the schedule, and resets what is emptied', async () => {
    backend.handlers.cluster = () => ({
      ...cluster(),
      backup: { schedule: '0 3 * * *' },
    });
    backend.handlers['PATCH cluster'] = () => cluster();
    await show();
    expect(
      screen.getByText('Schedule: 0 3 * * * (UTC). Keeps the newest 7.'),
    ).toBeVisible();
    await press('Schedule');
    fill('Cron schedule', '');
    expect(submitButton()).toBeDisabled();
    fill('Back up', 'daily');
    fill('Backups to keep', '14');
    fireEvent.click(field('Back up before an upgrade'));
    backend.handlers.cluster = () => cluster();
    await submit();
    expect(bodies('PATCH cluster')).toEqual([
      { backup: { schedule: null, keep: 14, beforeUpgrade: false } },
    ]);
    expect(screen.getByText(/^Backed up daily/)).toBeVisible();
  });

  it('turns the daily backup off', async () => {
    backend.handlers['PATCH cluster'] = () => cluster();
    await show();
    await press('Schedule');
    fill('Back up', 'never');
    backend.handlers.cluster = () => ({
      ...cluster(),
      backup: { schedule: 'never' },
    });
    await submit();
    expect(bodies('PATCH cluster')).toMatchObject([
      { backup: { schedule: 'never' } },
    ]);
    expect(screen.getByText('No schedule.')).toBeVisible();
  });

  it('lists and clones while the cluster sleeps, and offers to wake it', async () => {
    backend.handlers.cluster = () => sleepingCluster();
    await show();
    expect(screen.getByText('Wake').closest('button')).toBeEnabled();
    expect(screen.getByText('Take backup').closest('button')).toBeDisabled();
    expect(screen.getByLabelText(`Restore ${id}`)).toBeDisabled();
    expect(screen.getByLabelText(`Clone ${id}`)).toBeEnabled();
  });

  it('offers only what the user may do', async () => {
    backend.handlers.permissions = () => ({
      ...viewer,
      listBackups: true,
      clone: true,
    });
    await show();
    expect(screen.getByText(id).closest('tr')).toHaveTextContent(/3MiClone$/);
    expect(screen.queryByText('Take backup')).toBeNull();
    expect(screen.queryByText('Schedule')).toBeNull();
  });

  it.each([
    [
      'Backups are not set up',
      { options: () => ({ ...options, backups: false }) },
    ],
    ["You may not see this cluster's backups", { permissions: () => viewer }],
  ])('says "%s", and asks for no list', async (title, handlers) => {
    Object.assign(backend.handlers, handlers);
    await show();
    expect(screen.getByText(title)).toBeVisible();
    expect(backend.calls('backups')).toEqual([]);
  });

  it.each([
    ['options', id],
    ['cluster', id],
    ['backups', 'Backed up daily. Keeps the newest 7.'],
  ])('keeps the rest when the request for %s fails', async (route, text) => {
    backend.handlers[route] = refuse(503, 'Error', 'It is down');
    await show();
    expect(screen.getByText(text)).toBeVisible();
    expect(screen.queryByText('The cluster cannot be reached')).toBeNull();
  });
});
