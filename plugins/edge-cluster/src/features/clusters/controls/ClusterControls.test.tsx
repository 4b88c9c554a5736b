import type {
  Cluster,
  Options,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fireEvent, screen, within } from '@testing-library/react';
import {
  acceptAndSubmit,
  confirmAndSubmit,
  dialog,
  field,
  fill,
  isDialogOpen,
  press,
  submit,
  submitButton,
} from '../../../__testUtils__/dialog';
import {
  dropConnection,
  FakeBackend,
  losing,
  refuse,
  refuseField,
} from '../../../__testUtils__/FakeBackend';
import {
  cluster,
  condition,
  options,
  owner,
  sleepingCluster,
  viewer,
} from '../../../__testUtils__/fixtures';
import { poll, renderView } from '../../../__testUtils__/renderView';
import { OverviewCard } from '../overview';

const host = (name: string): Options['hosts'][number] => ({
  name,
  default: false,
  exposure: { type: 'LoadBalancer' },
  workerPods: { allowedOwners: ['group:default/retail'] },
});
const offered: Options = {
  ...options,
  hosts: [host('north'), host('south'), host('west')],
  versions: [
    'v1.34.9+k3s1',
    'v1.36.0+k3s1',
    'v1.34.11+k3s1',
    'v1.35.2+k3s1',
  ].map(version => ({ distribution: 'k3s', version, default: false })),
  addons: [
    {
      name: 'monitoring',
      distributions: ['k3s'],
      dependsOn: [],
      openValues: ['site.name', 'replicas'],
      valueTypes: { 'site.name': 'string', replicas: 'number' },
    },
    {
      name: 'policies',
      distributions: ['k3s'],
      dependsOn: [],
      openValues: [],
      valueTypes: {},
    },
    {
      name: 'flannel',
      distributions: ['kubernetes'],
      dependsOn: [],
      openValues: [],
      valueTypes: {},
    },
  ],
};
const monitoring = { name: 'monitoring', values: { site: { name: 'Leeds' } } };

describe('ClusterControls', () => {
  let backend: FakeBackend;
  let shown: Cluster;
  beforeEach(() => {
    jest.useFakeTimers({ now: new Date('2026-01-13T06:00:00Z') });
    shown = cluster();
    backend = new FakeBackend();
    Object.assign(backend.handlers, {
      options: () => offered,
      cluster: () => shown,
      'PATCH cluster': () => shown,
      'DELETE cluster': () => shown,
      'POST move': () => shown,
    });
  });
  afterEach(() => jest.useRealTimers());

  const patches = () => backend.calls('PATCH cluster').map(({ body }) => body);
  const menuItems = () => [...document.querySelectorAll('[role=menuitem]')];
  /** The buttons, and then the items of the menu. */
  async function controls() {
    const texts = [
      ...(screen.queryByLabelText('Controls')?.children ?? []),
    ].map(one => one.textContent);
    if (texts.includes('More actions')) {
      await press('More actions');
      texts.push(...menuItems().map(one => one.textContent));
      fireEvent.keyDown(menuItems()[0], { key: 'Escape' });
    }
    return texts;
  }
  async function choose(control: string) {
    await press(control === 'Scale' ? control : 'More actions');
    const item = menuItems().find(one => one.textContent === control);
    if (item) {
      fireEvent.click(item);
      await poll(0);
    }
  }
  async function open(control: string, spec: Partial<Cluster> = {}) {
    shown = { ...shown, ...spec };
    await renderView(<OverviewCard />, backend);
    await poll(0);
    await choose(control);
  }

  it('offers what the permissions and the phase allow', async () => {
    await renderView(<OverviewCard />, backend);
    expect((await controls()).join()).toBe(
      'Get kubeconfig,Scale,More actions,Upgrade,Add-ons,Access,Sleep,Expiry,Protection,Move,Rotate keys,Delete',
    );

    backend.handlers.permissions = () => ({ ...viewer, delete: true });
    await poll();
    expect(await controls()).toEqual([
      'Get kubeconfig',
      'More actions',
      'Delete',
    ]);

    backend.handlers.permissions = () => owner;
    shown = cluster({ phase: 'Deleting' });
    await poll();
    expect(await controls()).toEqual([]);

    shown = { ...shown, deletionProtection: true };
    await poll();
    expect(await controls()).toEqual(['More actions', 'Protection']);
  });

  it('keeps the input through a refusal and a failed refresh, and then shows the change at once', async () => {
    backend.handlers['PATCH cluster'] = refuse(
      403,
      'NotAllowedError',
      'No worker pods here',
    );
    await open('Scale');
    expect(submitButton()).toBeDisabled();
    fill('Worker count', '3');
    await submit();
    expect(dialog()).toHaveTextContent('No worker pods here');

    backend.handlers.cluster = dropConnection;
    await poll();
    expect(field('Worker count')).toHaveValue(3);

    backend.handlers['PATCH cluster'] = () => shown;
    backend.handlers.cluster = () =>
      cluster({ workers: { desired: 3, ready: 2 } });
    await submit();
    expect(patches()[1]).toEqual({ workers: { count: 3, autoscale: null } });
    expect(isDialogOpen()).toBe(false);
    expect(screen.getByText('2 of 3 ready')).toBeVisible();
  });

  it('shows the error of a field at that field, until the input changes', async () => {
    backend.handlers['PATCH cluster'] = refuseField(
      400,
      'storage.size',
      'must be at most 20Gi',
    );
    await open('Scale');
    fill('Datastore volume', '1Ti');
    await submit();
    expect(field('Datastore volume')).toHaveAccessibleDescription(
      'Must be at most 20Gi.',
    );
    expect(dialog()).not.toHaveTextContent('storage.size');
    fill('Datastore volume', '3Gi');
    expect(field('Datastore volume')).toBeValid();
  });

  const loss = {
    kind: 'Volume',
    name: 'shop/data',
    message: 'It goes with worker-1',
  } as const;

  it.each<[string, string, Record<string, string>]>([
    ['Scale', 'PATCH cluster', { 'Worker count': '1' }],
    ['Expiry', 'PATCH cluster', { 'Time from now': '1h' }],
    ['Protection', 'PATCH cluster', {}],
    ['Move', 'POST move', {}],
    ['Rotate keys', 'POST rotate-keys', { 'Cluster name': 'store-042' }],
  ])(
    '%s shows what the backend says would be lost, and goes on once that is accepted',
    async (control, route, input) => {
      backend.handlers[route] = losing(loss, () => shown);
      await open(control);
      Object.entries(input).forEach(([label, text]) => fill(label, text));
      await submit();
      expect(within(dialog()).getByLabelText('Losses')).toHaveTextContent(
        'shop/data: It goes with worker-1',
      );
      expect(submitButton()).toBeDisabled();

      await acceptAndSubmit();
      expect(backend.calls(route).map(({ query }) => query)).toEqual([
        {},
        { acceptLoss: 'true' },
      ]);
      expect(isDialogOpen()).toBe(false);
    },
  );

  it('does not carry an accepted loss over to other input', async () => {
    backend.handlers['PATCH cluster'] = losing(loss, () => shown);
    await open('Scale');
    fill('Worker count', '1');
    await submit();
    fireEvent.click(field('I accept these losses'));
    fill('Worker count', '0');
    expect(dialog()).not.toHaveTextContent('shop/data');
    await submit();
    expect(backend.calls('PATCH cluster')[1].query).toEqual({});
    expect(field('I accept these losses')).not.toBeChecked();
  });

  it.each(['Upgrade', 'Add-ons', 'Access', 'Sleep', 'Protection'])(
    '%s sends the etag that it opened with',
    async control => {
      await open(control);
      const { etag } = shown;
      shown = { ...shown, etag: '"later"' };
      await poll();
      await submit();
      expect(backend.requests('PATCH cluster')).toMatchObject([
        { headers: { 'If-Match': etag } },
      ]);
    },
  );

  it('offers the present values after a stale edit', async () => {
    await open('Access', {
      access: [{ subject: 'group:default/old', role: 'admin' }],
    });
    const access = [{ subject: 'group:default/new', role: 'view' } as const];
    shown = { ...shown, etag: '"later"', access };
    backend.handlers['PATCH cluster'] = refuse(412, 'Error', 'Changed');
    await submit();
    expect(dialog()).toHaveTextContent('Someone has changed this cluster');
    expect(submitButton()).toBeDisabled();

    await press('Load the present values');
    expect(field('Group or user')).toHaveValue('group:default/new');
    backend.handlers['PATCH cluster'] = () => shown;
    await submit();
    expect(patches()[1]).toEqual({ access });
    expect(backend.requests('PATCH cluster')[1]).toMatchObject({
      headers: { 'If-Match': '"later"' },
    });
  });

  it('waits for the options in the dialog that needs them', async () => {
    backend.handlers.options = refuse(500, 'Error', 'It broke');
    await open('Upgrade');
    expect(dialog()).toHaveTextContent('It broke');
    backend.handlers.options = () => offered;
    await poll();
    expect(field('New version')).toBeVisible();
  });

  it('upgrades to the newest version that skips no minor', async () => {
    await open('Upgrade');
    expect(
      [...(field('New version') as HTMLSelectElement).options].map(one => [
        one.value,
        one.disabled,
      ]),
    ).toEqual([
      ['v1.36.0+k3s1', true],
      ['v1.35.2+k3s1', false],
      ['v1.34.11+k3s1', false],
    ]);
    await submit();
    expect(patches()).toEqual([{ version: 'v1.35.2+k3s1' }]);
  });

  it('takes back an upgrade that no server has run', async () => {
    await open('Upgrade', {
      version: 'v1.36.0+k3s1',
      status: { ...shown.status, startedVersion: 'v1.35.2+k3s1' },
    });
    expect(submitButton()).toHaveTextContent('Take back');
    await submit();
    expect(patches()).toEqual([{ version: 'v1.35.2+k3s1' }]);
  });

  it.each<[string, Partial<Cluster>, string]>([
    ['Upgrade', { version: 'v1.36.0+k3s1' }, 'No version after v1.36.0+k3s1'],
    ['Sleep', { storage: { ephemeral: true } }, 'cannot sleep'],
    ['Move', { storage: { ephemeral: true } }, 'cannot be moved'],
    ['Move', { sleeping: true }, 'Wake it first'],
    ['Rotate keys', { sleeping: true }, 'Wake it first'],
    ['Delete', { deletionProtection: true }, 'Deletion protection is on'],
  ])('says why %s is not possible', async (control, spec, why) => {
    await open(control, spec);
    expect(dialog()).toHaveTextContent(why);
    expect(submitButton()).toBeDisabled();
  });

  it('keeps add-on values that the copy on screen hides', async () => {
    shown = { ...shown, addons: [{ name: 'monitoring' }] };
    await renderView(<OverviewCard />, backend);
    shown = { ...shown, addons: [monitoring] };
    await choose('Add-ons');
    expect(field('site.name')).toHaveValue('Leeds');
    expect(dialog()).not.toHaveTextContent('flannel');

    fill('site.name', 'Notice: store #42');
    fill('replicas', '[2');
    expect(dialog()).toHaveTextContent('although its default is not');
    fill('replicas', '2');
    fireEvent.click(field('policies'));
    await submit();
    expect(patches()).toEqual([
      {
        addons: [
          {
            name: 'monitoring',
            values: { site: { name: 'Notice: store #42' }, replicas: 2 },
          },
          { name: 'policies' },
        ],
      },
    ]);
  });

  it('removes an add-on that is no longer on offer', async () => {
    await open('Add-ons', { addons: [{ name: 'old' }] });
    fireEvent.click(field('old'));
    expect(dialog()).toHaveTextContent('Saving uninstalls old');
    expect(submitButton()).toBeDisabled();
    await confirmAndSubmit();
    expect(patches()).toEqual([{ addons: null }]);
  });

  it('edits the access list', async () => {
    await open('Access', {
      access: [
        { subject: 'group:default/old', role: 'view' },
        { subject: 'group:default/ops', role: 'view', namespaces: ['a'] },
      ],
    });
    const entry = (position: number) =>
      within(dialog()).getByLabelText(`Entry ${position}`);
    await press('Remove entry 1');
    fill('Role', 'admin', entry(1));
    await press('Add entry');
    fill('Group or user', 'help ', entry(2));
    fill('Role', 'edit', entry(2));
    fill('Namespaces', 'shop, tills', entry(2));

    await submit();
    expect(patches()).toEqual([
      {
        access: [
          { subject: 'group:default/ops', role: 'admin' },
          { subject: 'help', role: 'edit', namespaces: ['shop', 'tills'] },
        ],
      },
    ]);
  });

  it('puts a cluster to sleep and wakes it', async () => {
    await open('Sleep');
    shown = sleepingCluster();
    await submit();

    backend.handlers['PATCH cluster'] = refuse(
      503,
      'Error',
      'The host is down',
    );
    await press('Wake');
    expect(dialog()).toHaveTextContent('The host is down');
    await press('Close');

    backend.handlers['PATCH cluster'] = () => (shown = cluster());
    await press('Wake');
    expect(patches()).toEqual([
      { sleeping: true },
      { sleeping: false },
      { sleeping: false },
    ]);
    expect(await controls()).toContain('Sleep');
  });

  it('extends, ends and sets an expiry', async () => {
    await open('Expiry', { expiresAt: '2026-01-20T06:00:00Z' });
    fill('Time from now', 'soon');
    expect(field('Time from now')).toHaveAccessibleDescription(
      /^Use weeks, days/,
    );
    expect(submitButton()).toBeDisabled();
    fill('Time from now', '30d');
    await submit();

    await choose('Expiry');
    fill('Expires', 'never');
    await submit();

    await choose('Expiry');
    fill('Expires', 'at');
    fill('Date and time', '2026-01-15T18:30');
    await submit();
    expect(patches()).toEqual([
      { ttl: '30d' },
      { expiresAt: null },
      { expiresAt: new Date(2026, 0, 15, 18, 30).toISOString() },
    ]);
  });

  it('turns protection on and off', async () => {
    await open('Protection', { expiresAt: '2026-01-01T00:00:00Z' });
    shown = { ...shown, deletionProtection: true };
    await submit();

    await choose('Protection');
    await submit();
    expect(patches()).toEqual([
      { deletionProtection: true },
      { deletionProtection: false },
    ]);
  });

  it('moves to another host', async () => {
    await open('Move');
    expect(field('New host')).toHaveTextContent(/^southwest$/);
    fill('New host', 'west');
    await submit();
    expect(backend.calls('POST move').map(({ body }) => body)).toEqual([
      { host: 'west' },
    ]);
    expect(screen.getByText('More actions').closest('button')).toHaveFocus();
  });

  it('deletes the very cluster that was shown, once the name is typed', async () => {
    await open('Delete');
    await submit();
    shown = cluster({ phase: 'Deleting' });
    await confirmAndSubmit();
    expect(backend.calls('DELETE cluster').map(({ query }) => query)).toEqual([
      { id: 'k4x9q2', dryRun: 'true' },
      { id: 'k4x9q2' },
    ]);
    expect(screen.getByText('Deleting')).toBeVisible();
  });

  it('says whether a delete takes a backup, or that it cannot tell', async () => {
    backend.handlers['DELETE cluster'] = refuse(503, 'Error', 'Host down');
    await open('Delete');
    expect(dialog()).toHaveTextContent(/not known whether a backup.*Host down/);

    const safetyBackup = { planned: false, message: 'There is no store' };
    backend.handlers['DELETE cluster'] = () => ({ ...shown, safetyBackup });
    await poll();
    expect(dialog()).toHaveTextContent('There is no store');
  });

  it('lets a deletion go on without the backup that holds it', async () => {
    const conditions = [
      { ...condition('Stalled', 'True'), reason: 'BackupFailed' },
    ];
    await open(
      'Delete without a backup',
      cluster({ phase: 'Deleting', conditions }),
    );
    expect(submitButton()).toBeDisabled();
    await confirmAndSubmit();
    expect(backend.calls('DELETE cluster').map(({ query }) => query)).toEqual([
      { id: 'k4x9q2', skipBackup: 'true' },
    ]);
  });
});
