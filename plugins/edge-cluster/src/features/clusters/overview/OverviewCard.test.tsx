import type {
  Cluster,
  Operation,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { cleanup, fireEvent, screen } from '@testing-library/react';
import {
  dropConnection,
  FakeBackend,
  refuse,
} from '../../../__testUtils__/FakeBackend';
import {
  capacity,
  change,
  cluster,
  condition,
  editor,
  options,
  page,
  secondsIn,
  sleepingCluster,
  stranger,
} from '../../../__testUtils__/fixtures';
import { poll, renderView } from '../../../__testUtils__/renderView';
import { formatDate, formatTime } from '../../../utils/formatTime';
import { OverviewCard } from './OverviewCard';

const textsOf = (role: string) =>
  screen.getAllByRole(role).map(element => element.textContent);

const fact = (label: string) =>
  screen.getByText(label, { selector: 'dt' }).nextElementSibling;
const itemsOf = (list: string) =>
  [...screen.getByLabelText(list).children].map(item => item.textContent);
// The first status is the phase.
const notices = () => textsOf('status').slice(1);

describe('OverviewCard', () => {
  let backend: FakeBackend;
  beforeEach(() => {
    jest.useFakeTimers();
    backend = new FakeBackend();
  });
  afterEach(() => jest.useRealTimers());

  async function show(shown: Cluster): Promise<void> {
    backend.handlers.cluster = () => shown;
    await renderView(<OverviewCard />, backend);
    await screen.findByText(shown.status.phase);
  }

  it('says that devices are offline, although the cluster is Ready', async () => {
    const { status, ...rest } = cluster();
    const devices = {
      total: 3,
      ready: 1,
      offline: 2,
      offlineSince: '2026-01-01T00:00:00Z',
    };
    await show({ ...rest, status: { ...status, devices } });
    expect(notices()).toEqual([
      expect.stringMatching(/^2 of 3 devices are offline.*2026/),
    ]);
  });

  it('says why it has no controls, until the permissions load', async () => {
    const { permissions } = backend.handlers;
    backend.handlers.permissions = refuse(503, 'Error', 'No policy answers');
    await show(cluster());
    expect(notices()).toEqual([expect.stringMatching(/No policy answers$/)]);
    expect(fact('Host')).toHaveTextContent('north');

    backend.handlers.permissions = permissions;
    await poll();
    expect(notices()).toEqual([]);
    expect(screen.getByText('Scale')).toBeVisible();
  });

  it.each([
    ['2027-06-28T23:00:00Z', 'Supported until'],
    ['2027-06-29T01:00:00Z', 'No security fixes since'],
  ])("tells of the version's end of support at %s", async (now, words) => {
    jest.setSystemTime(new Date(now));
    await show(cluster({ endOfSupport: '2027-06-28' }));
    expect(fact('Version')).toHaveTextContent(
      `${words} ${formatDate('2027-06-28')}`,
    );
  });

  it('shows the facts of a Ready cluster, and folds its stages away', async () => {
    jest.setSystemTime(new Date('2026-01-13T06:00:00Z'));
    await renderView(<OverviewCard />, backend);
    await screen.findByText('None on record');
    expect(screen.getByText('Ready')).toBeVisible();
    expect(textsOf('definition')).toEqual([
      'Ready',
      '3 of 4 readySee the nodes',
      'https://192.0.2.10:6443',
      'k3s',
      'v1.34.10+k3s1',
      'north',
      '1',
      '2',
      '2Gi',
      '12d',
      'Never',
      '–',
      'Off',
      'None',
      '–Daily',
      'CPU0.3 of 4 coresMemory9Gi of 8GiPods11 of 220',
      'None lately',
      'None on record',
    ]);
    expect(screen.getByRole('button', { name: 'Copy endpoint' })).toBeVisible();
    expect(screen.getByLabelText('Stages')).not.toBeVisible();
  });

  it('shows how long the stages of a Ready cluster took', async () => {
    const doneAt = {
      NamespaceReady: 0.2,
      IdentityReady: 75.2,
      EndpointReady: 900,
    };
    await show(
      cluster({
        firstReadyAt: secondsIn(90),
        conditions: Object.entries(doneAt).map(([type, at]) => ({
          ...condition(type, 'True'),
          lastTransitionTime: secondsIn(at),
        })),
      }),
    );
    expect(
      screen.getByText('Timeline: first up 1m30s after its creation'),
    ).toBeVisible();
    expect(itemsOf('Stages').slice(0, 3)).toEqual([
      'DoneNamespace<1s',
      'DoneKeys and certificates1m15s',
      'DoneAddress',
    ]);
  });

  it('keeps the timeline folded once a cluster has been up, and shows a failed add-on as a warning', async () => {
    const message = 'The add-on hello failed';
    const ready = {
      ...condition('Ready', 'False', message),
      reason: 'AddonFailed',
    };
    await show(
      cluster({
        phase: 'Updating',
        message,
        conditions: [ready],
        firstReadyAt: secondsIn(90),
      }),
    );
    expect(screen.getByLabelText('Stages')).not.toBeVisible();
    expect(fact('Health')?.querySelector('i')?.className).toContain('warning');
    expect(screen.getByText(message).closest('[role=status]')).toHaveAttribute(
      'data-status',
      'warning',
    );
  });

  it('says what to do about trouble', async () => {
    const message = 'The volume is lost';
    const conditions = [
      { ...condition('Ready', 'False', message), reason: 'DataLost' },
      condition('Stalled', 'True', message),
    ];
    await show(cluster({ phase: 'Degraded', message, conditions }));
    expect(notices()).toEqual([
      expect.stringMatching(/^The volume is lostWhat to do: Restore a backup/),
    ]);
  });

  it('shows requests against capacity, and how old they are once that fails', async () => {
    await show(cluster());
    const memory = await screen.findByLabelText('Memory');
    expect(memory).toHaveAttribute('role', 'meter');
    expect(memory).toHaveAttribute('aria-valuenow', '100');
    expect(memory).toHaveAttribute('aria-valuetext', '9Gi of 8Gi');
    expect(screen.getByLabelText('Pods')).toHaveAttribute('aria-valuenow', '5');

    backend.handlers.capacity = refuse(503, 'Error', 'Timed out');
    await poll();
    expect(fact('Requests against capacity')).toHaveTextContent(
      /11 of 220This is \ds old. Timed out$/,
    );

    const none = { allocatable: 0, requested: 0 };
    backend.handlers.capacity = () => ({
      ...capacity,
      cpu: none,
      memory: none,
      pods: none,
    });
    await poll();
    expect(screen.getByText('There is no node to run pods on.')).toBeVisible();
  });

  it('shows a user with some namespaces their events, and asks for no capacity', async () => {
    jest.setSystemTime(new Date('2026-01-13T06:00:00Z'));
    const event = {
      ...change,
      source: 'tenant',
      type: 'Warning',
      reason: 'BackOff',
      object: 'Pod/web-1',
      namespace: 'shop',
      message: '<b>Restarting</b>',
      count: 4,
    };
    backend.handlers.permissions = () => editor;
    backend.handlers.events = ({ query }) =>
      page(query.source === 'tenant' ? [event] : []);
    await show(cluster());
    await poll(0);
    expect(itemsOf('Recent events')).toEqual([
      'BackOffPod/web-1 in shop: <b>Restarting</b> · 4× · 12d',
    ]);
    expect(backend.calls('capacity')).toEqual([]);

    backend.handlers.events = () => ({
      ...page([]),
      tenantUnavailable: 'No API',
    });
    await poll();
    expect(fact('Recent events')).toHaveTextContent(
      'Could not be loaded. No API',
    );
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
        'DoneKeys and certificates<1s',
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
    expect(fact('Workers')?.textContent).toBe(`${text}Autoscales, 0 to 3`);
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
    expect(itemsOf('Add-ons')).toEqual([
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
    expect(itemsOf('Access list')).toEqual([
      'group:default/helpview',
      'group:default/helpedit in a, b',
    ]);
    expect(screen.queryByText('Recent changes')).toBeNull();
    expect(screen.queryByLabelText('Controls')).toBeNull();
    expect(backend.calls('events')).toEqual([]);
    expect(backend.calls('capacity')).toEqual([]);
  });

  it('shows the last changes, and who made them', async () => {
    jest.setSystemTime(new Date('2026-01-13T06:00:00Z'));
    backend.handlers.events = () => page([change]);
    await renderView(<OverviewCard />, backend);
    await screen.findByRole('list', { name: 'Recent changes' });
    expect(itemsOf('Recent changes')).toEqual([
      'user:default/kimchanged workers to 2 · 12d',
    ]);
    expect(backend.calls('events').map(({ query }) => query)).toContainEqual({
      source: 'change',
      limit: '5',
    });
  });

  it.each([
    ['events', 'Could not be loaded. It broke'],
    ['permissions', '–Daily'],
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

  it('shows an upgrade under way, and how many servers are ready', async () => {
    await show(
      cluster({
        phase: 'Updating',
        version: 'v1.33.5+k3s1',
        servers: { desired: 3, ready: 2 },
      }),
    );
    expect(fact('Version')).toHaveTextContent(
      'v1.33.5+k3s1 → v1.34.10+k3s1Upgrading',
    );
    expect(fact('Servers')).toHaveTextContent('2 of 3 ready');
  });

  it.each([
    [100, '100Mi', undefined],
    [900, '900Mi', expect.stringContaining('warning')],
    [1024, '1Gi', expect.stringContaining('error')],
  ])(
    'shows a datastore of %d Mi against its quota',
    async (size, text, mark) => {
      await show(
        cluster({
          datastore: {
            members: 1,
            ready: 1,
            sizeBytes: size * 2 ** 20,
            quotaBytes: 2 ** 30,
          },
        }),
      );
      expect(fact('Storage')).toHaveTextContent(`2GiDatastore: ${text} of 1Gi`);
      expect(fact('Storage')?.querySelector('i')?.className).toEqual(mark);
    },
  );

  it('shows when the certificates expire', async () => {
    const certificates = {
      expiresAt: '2027-01-15T12:00:00Z',
      renewsAt: '2026-09-15T12:00:00Z',
      caExpiresAt: '2036-01-15T12:00:00Z',
    };
    await show(cluster({ certificates }));
    const [end, renewal, ca] = Object.values(certificates).map(formatDate);
    expect(fact('Certificates expire')?.textContent).toBe(
      `${end}Renewal is due ${renewal}. The CA lasts until ${ca}.`,
    );
  });

  it.each<[string, boolean, RegExp]>([
    ['2026-01-14T07:00:00Z', false, /^$/],
    [
      '2026-01-13T09:20:30Z',
      false,
      /^This cluster expires in 3h20m.Expiry deletes it/,
    ],
    [
      '2026-01-13T09:20:30Z',
      true,
      /^This cluster expires in 3h20m.Deletion protection keeps/,
    ],
    [
      '2026-01-13T05:00:00Z',
      true,
      /^This cluster has expired.Deletion protection keeps/,
    ],
  ])(
    'shows an expiry at %s, with protection %s',
    async (expiresAt, deletionProtection, notice) => {
      jest.setSystemTime(new Date('2026-01-13T06:00:00Z'));
      await show({ ...cluster(), expiresAt, deletionProtection });
      expect(fact('Expires')?.textContent).toBe(formatTime(expiresAt));
      expect(notices().join()).toMatch(notice);
    },
  );

  it('shows the last backup and the next', async () => {
    const lastBackup = {
      id: '3f2a9c81d4e7-20260113030000-a1b2c3',
      completedAt: '2026-01-13T03:00:05Z',
    };
    const nextBackupAt = '2026-01-13T09:00:00Z';
    await show({
      ...cluster({ lastBackup, nextBackupAt }),
      backup: { schedule: '0 3-23/6 * * *' },
    });
    expect(fact('Last backup')?.textContent).toBe(
      `${formatTime(lastBackup.completedAt)}${lastBackup.id}`,
    );
    expect(fact('Next backup')?.textContent).toBe(
      `${formatTime(nextBackupAt)}Schedule: 0 3-23/6 * * * (UTC)`,
    );
  });

  it.each<Partial<Cluster>>([
    { backup: { schedule: 'never' } },
    { storage: { ephemeral: true } },
  ])('shows no next backup with %j', async spec => {
    await show({ ...cluster(), ...spec });
    expect(fact('Next backup')).toHaveTextContent('Not scheduled');
  });

  it('says that nothing is backed up without a store', async () => {
    backend.handlers.options = () => ({ ...options, backups: false });
    await show(cluster());
    expect(await screen.findByText('Nothing is backed up')).toBeVisible();
  });

  describe('with an operation', () => {
    const startedAt = '2026-01-13T06:00:00Z';
    const finishedAt = '2026-01-13T06:05:00Z';
    const [start, end] = [startedAt, finishedAt].map(formatTime);
    const running: Operation = {
      id: 'op1',
      type: 'Restore',
      phase: 'Running',
      message: 'Loading the data',
      startedAt,
    };

    it.each<[Partial<Operation>, string]>([
      [{}, `A restore has been running since ${start}.Loading the data`],
      [
        { phase: 'Failed', message: 'Wrong key', finishedAt },
        `A restore failed on ${end}.Wrong keyDismiss`,
      ],
      [
        {
          type: 'Move',
          phase: 'Completed',
          message: 'Point DNS',
          host: 'north',
          finishedAt,
          downtimeSeconds: 75,
        },
        `A move to north completed on ${end}. The API was down for 1m15s.Point DNSDismiss`,
      ],
    ])('reports %j on a Ready cluster', async (fields, notice) => {
      await show(cluster({ operation: { ...running, ...fields } }));
      expect(notices()).toEqual([notice]);
    });

    it('lets the user dismiss one that has ended, and shows the next', async () => {
      const ended: Operation = { ...running, id: 'op2', phase: 'Completed' };
      await show(cluster({ operation: ended }));
      fireEvent.click(screen.getByText('Dismiss'));
      expect(notices()).toEqual([]);

      cleanup();
      await show(cluster({ operation: ended }));
      expect(notices()).toEqual([]);
      backend.handlers.cluster = () => cluster({ operation: running });
      await poll();
      expect(notices()).toHaveLength(1);
    });

    it.each([
      [running.message, 1],
      ['The volume is unbound', 2],
    ])('says "%s" once', async (message, count) => {
      await show(cluster({ phase: 'Updating', message, operation: running }));
      expect(screen.getAllByText(message)).toHaveLength(1);
      expect(notices()).toHaveLength(count);
    });
  });

  describe('with conditions that call for attention', () => {
    const conditions = [
      condition('SpreadOverNodes', 'False', 'On one node'),
      condition('DatastoreChecked', 'False', 'Not checked'),
      condition('CaValid', 'False', 'The CA ends soon'),
      condition('ConfigCurrent', 'False', 'Old profile'),
      condition('WebhooksAnswer', 'False', 'A webhook is down'),
      condition('WorkerVolumesRemoved', 'False', 'A volume is kept'),
      condition('NotExpired', 'False', 'Kept'),
      condition('Stalled', 'False', 'No news'),
    ];

    it('warns once of each', async () => {
      await show({
        ...cluster({ conditions }),
        expiresAt: '2020-01-01T00:00:00Z',
        deletionProtection: true,
      });
      expect(notices()).toEqual([
        'This cluster has expired.Deletion protection keeps it. Once that is off, an expired cluster is deleted.',
        'On one node',
        'Not checked',
        'The CA ends soon',
        'Old profile',
        'A webhook is down',
        'A volume is kept',
      ]);
    });

    it('leaves out those about pods while it sleeps', async () => {
      await show(sleepingCluster({ conditions }));
      expect(notices().slice(2)).toEqual(['The CA ends soon', 'Old profile']);
    });

    it.each([
      [
        'they hold',
        cluster({
          conditions: conditions.map(({ type }) => condition(type, 'True')),
        }),
      ],
      ['it is being deleted', cluster({ phase: 'Deleting', conditions })],
    ])('is silent when %s', async (_, shown) => {
      await show(shown);
      expect(notices()).toEqual([]);
    });
  });

  it('shows sleep as no fault, and offers to end it', async () => {
    await show(
      sleepingCluster({
        version: 'v1.33.5+k3s1',
        addons: [
          { name: 'a', phase: 'Installed', message: '', running: true },
          { name: 'b', phase: 'Installed', message: 'No node', running: false },
        ],
      }),
    );
    expect(notices()).toEqual([
      expect.stringMatching(/^The cluster is asleep.*are kept.$/),
    ]);
    expect(screen.getByText('Wake')).toBeVisible();
    expect(backend.calls('capacity')).toEqual([]);
    expect(fact('Servers')).toHaveTextContent('Asleep');
    expect(fact('Workers')).toHaveTextContent('Asleep');
    expect(fact('Version')).toHaveTextContent('Upgrades when it wakes');
    expect(textsOf('listitem')).toEqual(['aInstalled', 'bInstalled']);
  });

  it('shows no stages on the way to sleep', async () => {
    await show(sleepingCluster({ phase: 'Updating', message: 'Stopping' }));
    expect(notices()).toEqual(['Stopping']);
    expect(screen.queryByRole('list')).toBeNull();
  });
});
