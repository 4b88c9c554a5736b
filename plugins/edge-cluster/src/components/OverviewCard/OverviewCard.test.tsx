import type { Condition } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { screen } from '@testing-library/react';
import {
  dropConnection,
  FakeBackend,
  refuse,
} from '../../__testUtils__/FakeBackend';
import { change, cluster, page, stranger } from '../../__testUtils__/fixtures';
import { poll, renderView } from '../../__testUtils__/renderView';
import { OverviewCard } from './OverviewCard';

const textsOf = (role: string) =>
  screen.getAllByRole(role).map(element => element.textContent);

function condition(type: string, status: Condition['status']): Condition {
  return {
    type,
    status,
    reason: 'Test',
    message: '',
    lastTransitionTime: '2026-01-01T00:00:00Z',
    observedGeneration: 1,
  };
}

describe('OverviewCard', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
  });
  afterEach(() => jest.useRealTimers());

  it('shows the facts of a Ready cluster, and no stages', async () => {
    jest.setSystemTime(new Date('2026-01-13T06:00:00Z'));
    await renderView(<OverviewCard />, backend);
    await screen.findByText('None on record');
    expect(screen.getByText('Ready')).toBeVisible();
    expect(textsOf('definition')).toEqual([
      'k3s',
      'v1.34.10+k3s1',
      'north',
      '2',
      '2Gi',
      '12d',
      'https://192.0.2.10:6443',
      'Off',
      'None on record',
    ]);
    expect(screen.getByRole('button', { name: 'Copy endpoint' })).toBeVisible();
    expect(screen.queryByRole('list')).toBeNull();
  });

  it.each([
    ['Provisioning', 'In progress'],
    ['Failed', 'Blocked'],
  ] as const)(
    'says why a cluster is %s, and at which stage',
    async (phase, progress) => {
      const conditions = [
        condition('NamespaceReady', 'True'),
        condition('IdentityReady', 'True'),
        condition('EndpointReady', 'False'),
      ];
      backend.handlers.cluster = () => ({
        ...cluster({
          phase,
          message: 'The load balancer has no address',
          endpoint: undefined,
          conditions,
        }),
        storage: { ephemeral: true },
      });
      await renderView(<OverviewCard />, backend);
      await screen.findByText(phase);
      expect(
        screen.getByText('The load balancer has no address'),
      ).toBeVisible();
      expect(textsOf('listitem').slice(1, 4)).toEqual([
        'DoneKeys and certificates',
        `${progress}Address`,
        'WaitingDatastore',
      ]);
      expect(textsOf('definition')).toEqual(
        expect.arrayContaining(['Ephemeral', 'No address yet']),
      );
    },
  );

  it.each([
    [{ desired: 2, ready: 1 }, '1 of 2 ready'],
    [{ desired: 2, ready: 2 }, '2'],
    [undefined, '0'],
  ])('shows autoscaled workers at %j', async (workers, text) => {
    backend.handlers.cluster = () => ({
      ...cluster({ workers }),
      workers: { autoscale: { min: 0, max: 3 } },
    });
    await renderView(<OverviewCard />, backend);
    await screen.findByText('Ready');
    expect(textsOf('definition')[3]).toBe(`${text}Autoscales, 0 to 3`);
  });

  it('shows each add-on, whether it runs, and why not', async () => {
    backend.handlers.cluster = () =>
      cluster({
        addons: [
          { name: 'a', phase: 'Installed', message: '', running: true },
          { name: 'b', phase: 'Installed', message: 'No node', running: false },
          { name: 'c', phase: 'Failed', message: 'No chart', running: false },
        ],
      });
    await renderView(<OverviewCard />, backend);
    await screen.findByRole('list', { name: 'Add-ons' });
    expect(textsOf('listitem')).toEqual([
      'aInstalled, running',
      'bInstalled, not runningNo node',
      'cFailedNo chart',
    ]);
  });

  it('shows anyone the access list and deletion protection, but no changes', async () => {
    backend.handlers.permissions = () => stranger;
    backend.handlers.cluster = () => ({
      ...cluster(),
      deletionProtection: true,
      access: [
        { subject: 'group:default/help', role: 'view' },
        { subject: 'group:default/help', role: 'edit', namespaces: ['a', 'b'] },
      ],
    });
    await renderView(<OverviewCard />, backend);
    await screen.findByText('On');
    await poll();
    expect(textsOf('listitem')).toEqual([
      'group:default/helpview',
      'group:default/helpedit in a, b',
    ]);
    expect(screen.queryByText('Recent changes')).toBeNull();
    expect(backend.calls('events')).toEqual([]);
  });

  it('shows the last changes, and who made them', async () => {
    jest.setSystemTime(new Date('2026-01-13T06:00:00Z'));
    backend.handlers.events = () => page([change]);
    await renderView(<OverviewCard />, backend);
    await screen.findByRole('list', { name: 'Recent changes' });
    expect(textsOf('listitem')).toEqual([
      'user:default/kimchanged workers to 2 · 12d',
    ]);
    expect(backend.calls('events')[0].query).toEqual({
      source: 'change',
      limit: '5',
    });
  });

  it.each([
    ['events', 'They could not be loaded. It broke'],
    ['permissions', 'Off'],
  ] as const)('keeps the rest when %s fail', async (route, lastFact) => {
    backend.handlers[route] = refuse(500, 'Error', 'It broke');
    await renderView(<OverviewCard />, backend);
    await poll();
    expect(screen.getByText('north')).toBeVisible();
    expect(textsOf('definition').at(-1)).toBe(lastFact);
  });

  it('follows a cluster through a failed refresh and its deletion', async () => {
    await renderView(<OverviewCard />, backend);
    await screen.findByText('Ready');

    backend.handlers.cluster = dropConnection;
    await poll();
    await screen.findByText(/Could not refresh/);
    expect(screen.getByText('north')).toBeVisible();

    backend.handlers.cluster = () =>
      cluster({ phase: 'Deleting', message: 'Waiting for a volume' });
    await poll();
    await screen.findByText('Deleting');
    expect(screen.queryByRole('list')).toBeNull();

    backend.handlers.cluster = refuse(404, 'NotFoundError', 'No cluster');
    await poll();
    expect(
      await screen.findByText('This cluster does not exist'),
    ).toBeVisible();
  });
});
