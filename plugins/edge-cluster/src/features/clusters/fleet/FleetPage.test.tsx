import { entityRouteRef } from '@backstage/plugin-catalog-react';
import { signalApiRef } from '@backstage/plugin-signals-react';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import {
  EdgeClusterClient,
  FLEET_SIGNAL_CHANNEL,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fireEvent, screen, waitFor } from '@testing-library/react';
import { useLocation } from 'react-router-dom';
import {
  acceptAndSubmit,
  dialog,
  fill,
  press,
  submit,
} from '../../../__testUtils__/dialog';
import {
  FakeBackend,
  losing,
  refuse,
  type Handler,
} from '../../../__testUtils__/FakeBackend';
import { FakeSignals } from '../../../__testUtils__/FakeSignals';
import {
  cluster,
  grant,
  options,
  page,
  sleepingCluster,
} from '../../../__testUtils__/fixtures';
import { cellsOf, click, poll } from '../../../__testUtils__/renderView';
import { edgeClusterApiRef } from '../../../api/edgeClusterApiRef';
import { templateRouteRef } from '../../../routes';
import { FleetPage } from './FleetPage';

const Search = () => <output title="URL">{useLocation().search}</output>;
const search = () => screen.getByTitle('URL').textContent;
const type = (label: string, value: string) =>
  fireEvent.change(screen.getByLabelText(label), { target: { value } });
const list =
  (clusters: Cluster[], unavailableHosts: string[] = []) =>
  () => ({ ...page(clusters), unavailableHosts });

describe('FleetPage', () => {
  let backend: FakeBackend;
  let signals: FakeSignals;
  beforeEach(() => {
    jest.useFakeTimers({ now: new Date('2026-01-01T00:00:00Z') });
    backend = new FakeBackend();
    signals = new FakeSignals();
    backend.handlers.clusters = list([
      { ...cluster(), expiresAt: '2026-01-01T03:20:50Z' },
      { ...sleepingCluster(), name: 'constructor', owner: 'not:a/ref:' },
    ]);
    backend.handlers['node-counts'] = () => ({
      clusters: { 'store-042': { ready: 1, total: 2 } },
    });
    backend.handlers.fleet = () => ({
      totalClusters: 2,
      phases: { Sleeping: 1, Ready: 1 },
      versions: { 'v1.34.10+k3s1': 2 },
      withOfflineDevices: 0,
      hosts: [
        { name: 'north', available: true, message: '', clusters: 2 },
        { name: 'south', available: false, message: 'Refused', clusters: 0 },
      ],
    });
  });
  afterEach(() => jest.useRealTimers());

  const lastQuery = () => backend.calls('clusters').at(-1)?.query;

  async function open(query = '', { scaffolder = true } = {}) {
    await renderInTestApp(
      <TestApiProvider
        apis={[
          [edgeClusterApiRef, new EdgeClusterClient(backend)],
          [signalApiRef, signals],
        ]}
      >
        <FleetPage />
        <Search />
      </TestApiProvider>,
      {
        routeEntries: [`/${query}`],
        mountedRoutes: {
          '/catalog/:namespace/:kind/:name': entityRouteRef,
          ...(scaffolder && {
            '/create/:namespace/:templateName': templateRouteRef,
          }),
        },
      },
    );
    await poll(0);
  }

  it('shows clusters, totals and hosts, with links', async () => {
    await open();
    await screen.findByText('1/2');
    expect(screen.queryByText('Checks')).toBeNull();
    expect(screen.queryByText('Offboarding')).toBeNull();
    expect(screen.queryByText('Deleted clusters')).toBeNull();
    expect(await cellsOf('store-042')).toEqual([
      'store-042',
      'Ready',
      'v1.34.10+k3s1',
      'north',
      'retail',
      '1/2',
      'In 3h20m',
    ]);
    expect((await cellsOf('constructor')).slice(4)).toEqual([
      'not:a/ref:',
      '–',
      'Never',
    ]);
    expect(backend.calls('node-counts')[0].query.clusters).toBe(
      'constructor,store-042',
    );
    expect(screen.getByRole('group', { name: 'Totals' })).toHaveTextContent(
      'All 2Ready 1Sleeping 1',
    );
    expect(
      screen.getAllByRole('listitem').map(item => item.textContent),
    ).toEqual([
      'north Available 2 clusters',
      'south Unavailable 0 clustersRefused',
    ]);
    expect(screen.getByText('store-042').closest('a')).toHaveAttribute(
      'href',
      '/catalog/default/resource/store-042',
    );
    expect(
      screen.getByRole('button', { name: 'Create cluster' }),
    ).toHaveAttribute('href', '/create/default/edge-cluster-create');
  });

  it('starts from its URL, and clears it', async () => {
    const query = {
      q: 'till',
      mine: 'true',
      phase: 'Ready',
      host: 'west',
      labelSelector: 'tier in (a,b)',
      sort: '-owner',
      limit: '50',
    };
    await open(`?${new URLSearchParams(query)}&phse=x`);
    expect(lastQuery()).toEqual(query);
    expect(screen.getByLabelText('Host')).toHaveValue('west');
    expect(screen.getByLabelText('Labels')).toHaveValue('tier in (a,b)');
    expect(screen.getByLabelText('Mine')).toBeChecked();
    expect(screen.getByText(/are ignored/).parentElement).toHaveTextContent(
      'phse',
    );

    await click('Clear filters');
    await poll();
    expect(search()).toBe('');
    expect(screen.getByLabelText('Search')).toHaveValue('');
    expect(lastQuery()).toEqual({ limit: '25' });
  });

  it('writes each change to its URL, and starts at the first page', async () => {
    backend.handlers.clusters = () => ({
      ...page([cluster()], 30, 'c1'),
      unavailableHosts: [],
    });
    await open();
    await click('Next page');
    await poll(0);
    expect(lastQuery()).toEqual({ limit: '25', cursor: 'c1' });
    expect(search()).toBe('?after=c1');

    await click('Sleeping 1');
    await click('Expires');
    fireEvent.click(screen.getByLabelText('Mine'));
    type('Host', 'south');
    type('Search', 'a&b');
    await waitFor(() => expect(search()).toContain('q=a%26b'));
    await poll(0);
    const query = {
      phase: 'Sleeping',
      sort: 'expiresAt',
      mine: 'true',
      host: 'south',
      q: 'a&b',
    };
    expect(Object.fromEntries(new URLSearchParams(search()!))).toEqual(query);
    expect(lastQuery()).toEqual({ ...query, limit: '25' });
  });

  it.each([
    ['?phase=Redy', /^Invalid URL. phase: .*Ready/],
    ['?limit=500', /limit: must be one of 10, 25, 50, 100/],
    ['?sort=colour', /sort: must be a field/],
  ])('explains %s, and offers a way out', async (query, message) => {
    const all = backend.handlers.clusters;
    backend.handlers.clusters = call =>
      (call.query.sort
        ? refuse(400, 'InputError', 'sort: must be a field')
        : all)(call);
    await open(query);
    expect(await screen.findByText(message)).toBeVisible();
    await click('Show all clusters');
    expect(await screen.findByText('store-042')).toBeVisible();
  });

  it.each([
    ['No clusters yet', '', list([])],
    ['Nothing matches', '?mine=true', list([])],
    ['No clusters can be shown', '', list([], ['south'])],
    ['You may not list clusters', '', refuse(403, 'NotAllowedError', 'No')],
    ['The clusters cannot be listed', '', refuse(503, 'Error', 'Down')],
  ])('says "%s" beside the hosts', async (title, query, handler) => {
    backend.handlers.clusters = handler;
    await open(query);
    expect(await screen.findByText(title)).toBeVisible();
    expect(screen.getByText('Refused')).toBeVisible();
  });

  it('lists clusters without totals, node counts or a scaffolder', async () => {
    backend.handlers.fleet = refuse(500, 'Error', 'No totals');
    backend.handlers['node-counts'] = refuse(500, 'Error', 'No counts');
    await open('', { scaffolder: false });
    await screen.findByText('No counts');
    expect(screen.getByText('No totals')).toBeVisible();
    expect(await cellsOf('store-042')).toContain('Ready');
    expect(screen.queryByText('Create cluster')).toBeNull();
  });

  describe('with a deleted cluster', () => {
    const deleted = {
      name: 'old',
      id: 'a1',
      owner: 'group:default/retail',
      version: 'v1.34.10+k3s1',
      backupId: 'b1',
      backedUpAt: '2026-01-01T00:00:00Z',
    };
    const request = {
      name: 'old',
      owner: deleted.owner,
      fromBackup: { id: 'b1', keepIdentity: true },
    };
    const bodies = () => backend.calls('POST clusters').map(({ body }) => body);
    const create: Handler = ({ body }) => {
      backend.handlers['deleted-clusters'] = () => page([]);
      return { ...cluster(), ...(body as object) };
    };
    beforeEach(() => {
      backend.handlers['deleted-clusters'] = () => page([deleted]);
    });

    it('brings it back with one button', async () => {
      backend.handlers['POST clusters'] = create;
      await open();
      await screen.findByText('Deleted clusters');
      await press('Bring back old');
      expect(bodies()).toEqual([request]);
      expect(dialog()).toHaveTextContent('old is coming back');
      await waitFor(() =>
        expect(screen.queryByText('Deleted clusters')).toBeNull(),
      );
    });

    it('asks for another name if its own is taken, and not for another refusal', async () => {
      backend.handlers['POST clusters'] = refuse(403, 'NotAllowedError', 'No');
      await open();
      await screen.findByText('Deleted clusters');
      await press('Bring back old');
      expect(screen.getByText(/was not brought back/)).toBeVisible();

      backend.handlers['POST clusters'] = refuse(409, 'ConflictError', 'Taken');
      await press('Bring back old');
      expect(dialog()).toHaveTextContent('Taken');
      backend.handlers['POST clusters'] = create;
      fill('Another name', 'old-2');
      await submit();
      expect(bodies()[2]).toEqual({ ...request, name: 'old-2' });
      expect(dialog()).toHaveTextContent('old-2 is coming back');
    });

    it('keeps its name, and asks for consent, if its devices would be lost', async () => {
      const loss = {
        kind: 'Device',
        name: 'old',
        message: 'Enrol again',
      } as const;
      backend.handlers['POST clusters'] = losing(loss, () => ({
        ...cluster(),
        name: 'old',
      }));
      await open();
      await screen.findByText('Deleted clusters');
      await press('Bring back old');
      expect(dialog()).toHaveTextContent('Enrol again');

      await submit();
      await acceptAndSubmit();

      expect(backend.calls('POST clusters').at(-1)).toMatchObject({
        body: request,
        query: { acceptLoss: 'true' },
      });
      expect(dialog()).toHaveTextContent('old is coming back');
    });

    it('asks for none without a store', async () => {
      backend.handlers.options = () => ({ ...options, backups: false });
      await open();
      await poll();
      expect(backend.calls('deleted-clusters')).toEqual([]);
    });
  });

  it('shows a cluster whose devices are offline, and filters by that and by version', async () => {
    const { status, ...rest } = cluster();
    const devices = { total: 2, ready: 1, offline: 1 };
    const fleet = await backend.handlers.fleet({ query: {}, body: undefined });
    backend.handlers.clusters = list([
      { ...rest, status: { ...status, devices } },
    ]);
    backend.handlers.fleet = () => ({
      ...(fleet as object),
      withOfflineDevices: 1,
    });
    backend.handlers['node-counts'] = () => ({
      clusters: {
        'store-042': {
          ready: 1,
          total: 2,
          stale: true,
          observedAt: '2025-12-31T21:00:00Z',
        },
      },
    });
    await open();
    await screen.findByText('As of 3h ago');
    expect((await cellsOf('store-042'))[1]).toBe('Ready1 device offline');

    fireEvent.click(screen.getByRole('button', { name: 'Devices offline 1' }));
    type('Version', 'v1.34.10+k3s1');
    await poll(0);
    expect(search()).toBe('?offlineDevices=true&version=v1.34.10%2Bk3s1');
    expect(lastQuery()).toMatchObject({
      offlineDevices: 'true',
      version: 'v1.34.10+k3s1',
    });
  });

  describe('devices', () => {
    const till = {
      cluster: 'store-042',
      entityRef: 'resource:default/store-042',
      name: 'till',
      type: 'device',
      version: 'v1.33.4',
      lag: 'minor',
      ready: false,
      offline: true,
      downSince: '2025-12-31T20:00:00Z',
      labels: { role: 'till', 'kubernetes.io/os': 'linux' },
    };
    const nodes = (items: object[], rest?: object) => () => ({
      ...page(items),
      unavailableHosts: [],
      truncatedClusters: [],
      unknownClusters: [],
      ...rest,
    });

    it('lists them with their age and a link, and says what is missing', async () => {
      backend.handlers.nodes = nodes(
        [{ ...till, stale: true, observedAt: '2025-12-31T21:00:00Z' }],
        {
          truncatedClusters: ['depot'],
          unknownClusters: ['dozing'],
        },
      );
      await open();
      fireEvent.click(await screen.findByRole('button', { name: 'Devices' }));

      expect(await cellsOf('till')).toEqual([
        'till',
        'store-042',
        'OfflineAs of 3h ago',
        '4h',
        'Device',
        'v1.33.4Older minor than the servers',
        'role=till',
      ]);
      expect(screen.getByText('store-042').closest('a')).toHaveAttribute(
        'href',
        '/catalog/default/resource/store-042/nodes',
      );
      expect(screen.getByText('depot')).toBeVisible();
      expect(screen.getByText('dozing')).toBeVisible();
    });

    it('retires one that has lost its Node, which no Nodes tab lists', async () => {
      const route = 'DELETE nodes/till';
      backend.handlers.nodes = nodes([{ ...till, missing: true }]);
      backend.handlers[route] = () => {
        backend.handlers.nodes = nodes([]);
        return { name: 'till', abandonedPods: [], revokedTokens: [] };
      };
      await open('devices');

      await click('Retire till');
      await click('Retire');

      await waitFor(() => expect(screen.queryByText('till')).toBeNull());
      expect(backend.calls(route)).toMatchObject([
        { query: { force: 'true' } },
      ]);
    });

    it('keeps the filters in the URL', async () => {
      backend.handlers.nodes = nodes([]);
      await open('devices?ready=false&cluster=store-042');
      await screen.findByText('Nothing matches');
      expect(screen.getByLabelText('Status')).toHaveValue('notReady');

      type('Version lag', 'any');
      type('Device labels', 'role=till');
      await poll(1_000);
      await poll(0);
      const query = {
        ready: 'false',
        cluster: 'store-042',
        lag: 'any',
        labelSelector: 'role=till',
      };
      expect(Object.fromEntries(new URLSearchParams(String(search())))).toEqual(
        query,
      );
      expect(backend.calls('nodes').at(-1)?.query).toMatchObject(query);
    });

    it.each<[string, string, Handler]>([
      ['No devices yet', '', nodes([])],
      [
        'No devices can be shown',
        '',
        nodes([], { unavailableHosts: ['south'] }),
      ],
      ['The devices cannot be listed', '', refuse(503, 'Error', 'No database')],
      ['Show all devices', '?lag=far', nodes([])],
    ])('says "%s"', async (text, query, handler) => {
      backend.handlers.nodes = handler;
      await open(`devices${query}`);
      expect(await screen.findByText(text)).toBeVisible();
    });
  });

  describe('offboarding', () => {
    const credentials = (items: object[]) => () => ({
      ...page(items),
      unreachedClusters: ['dozing'],
      unavailableHosts: [],
    });

    it('leads an admin from a subject to its revocation', async () => {
      backend.handlers.fleet = () => ({
        totalClusters: 0,
        phases: {},
        hosts: [],
        mayOffboard: true,
      });
      backend.handlers.credentials = credentials([
        { ...grant, cluster: 'store-042', kind: 'Kubeconfig' },
      ]);
      backend.handlers['DELETE credentials'] = () => {
        backend.handlers.credentials = credentials([]);
        return {
          revoked: 1,
          pendingClusters: ['dozing'],
          unavailableHosts: ['south'],
          stillNamedIn: ['lab'],
        };
      };
      await open();
      await click('Offboarding');
      type('User or service', ' kim ');
      await press('Find credentials');
      expect(search()).toBe('?subject=kim');
      expect((await cellsOf('store-042')).slice(1, 4)).toEqual([
        'Kubeconfig',
        'g1',
        'admin',
      ]);
      expect(screen.getByText(/may hold more/).parentElement).toHaveTextContent(
        'dozing',
      );
      await poll(2);
      expect(backend.calls('credentials')).toHaveLength(1);

      await press('Revoke all');
      await submit();
      await screen.findByText('The clusters that answered hold none.');
      expect(backend.calls('DELETE credentials')).toMatchObject([
        { query: { subject: 'kim' } },
      ]);
      expect(document.body).toHaveTextContent(
        /1 credential was revoked.*when it returns:dozing.*once they can:south.*change that:lab/,
      );

      await click('All clusters');
      expect(await screen.findByText('Hosts')).toBeVisible();
    });

    it('starts from its URL, and offers nothing to one who is refused', async () => {
      backend.handlers.credentials = refuse(
        403,
        'NotAllowedError',
        'Admins only',
      );
      await open('offboarding?subject=kim');
      expect(await screen.findByText('Admins only')).toBeVisible();
      expect(screen.getByLabelText('User or service')).toHaveValue('kim');
      expect(screen.queryByText('Revoke all')).toBeNull();
    });
  });

  it('follows signals, and labels rows that it cannot refresh', async () => {
    await open();
    backend.handlers.clusters = list([
      cluster({ phase: 'Degraded', message: 'A server is down' }),
    ]);
    signals.publish(FLEET_SIGNAL_CHANNEL);
    await poll(0.1);
    expect(screen.getByText('A server is down')).toBeVisible();

    backend.handlers.clusters = refuse(503, 'Error', 'Down');
    signals.publish(FLEET_SIGNAL_CHANNEL);
    await poll(0.1);
    expect(screen.getByText(/^Could not refresh/)).toBeVisible();
    expect(screen.getByText('A server is down')).toBeVisible();
  });
});
