import type { Locator } from 'playwright-core';
import { stringify } from 'yaml';
import { recall, remember } from '../backups/tenantData';
import {
  admin,
  createCluster,
  eventually,
  guest,
  GUESTS,
  hostKubectl,
  kubectlFor,
  removeLater,
  RETAIL,
  startDeleting,
  SYSTEM_NAMESPACE,
  uniqueName,
  waitForPhase,
  withPodsHeld,
  workloadImage,
} from '../harness';
import { withBothThemes, type BothThemes } from './BothThemes';
import {
  downloadKubeconfig,
  expectState,
  openCluster,
  PATIENTLY,
  see,
  seePhase,
} from './clusterPage';
import { moreActions } from './controls';
import { hasFocus, tabTo } from './keyboard';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

const HOUR_MS = 3_600_000;

const seeRow = ({ page }: Portal, table: string, text: string) =>
  page.getByRole('table', { name: table }).getByText(text).first().waitFor();

const expectNames = (portal: Portal, table: string, names: string[]) =>
  eventually(async () =>
    expect((await portal.rows(table)).map(row => row.Name)).toEqual(names),
  );

const confirm = (dialog: Locator, name: string) =>
  dialog.getByLabel('Cluster name').fill(name);

async function hoursLeft(name: string): Promise<number> {
  const { expiresAt = '' } = await guest.getCluster(name);
  return Math.round((Date.parse(expiresAt) - Date.now()) / HOUR_MS);
}

async function startForm(portal: Portal, title: string, name: string) {
  const { page } = portal;
  await portal.openTemplate(title);
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await see(portal, 'This name is available.');
  await page.getByRole('textbox', { name: 'Owner' }).click();
  await page.getByRole('option', { name: 'guests' }).click();
}

/** Runs the template whose form is filled in, and waits for its task to end. */
async function runForm(both: BothThemes, name: string, action = 'Create') {
  const { light } = both;
  await both.look(`${name}-review`, async portal => {
    await portal.button('Review').click();
    await portal.button(action).waitFor();
  });
  await light.button(action).click();
  await light.page.waitForURL('/create/tasks/*');
  await both.dark.page.goto(light.page.url());
  await both.each(async portal => {
    await portal.button('Open the cluster').waitFor(PATIENTLY);
    await portal.screenshot(`${name}-task`);
    await portal.button('Open the cluster').click();
    await seePhase(portal, 'Ready');
  });
}

describe('a store', () => {
  const name = uniqueName('store');
  let versions: string[];
  beforeAll(async () => {
    versions = (await guest.getOptions()).versions
      .filter(({ distribution }) => distribution === 'k3s')
      .map(({ version }) => version)
      .sort();
  });

  it('is made from its template, and changed with each control', () =>
    withBothThemes(async both => {
      const { light } = both;
      const [older, newer] = versions;
      await both.look('store-form', portal =>
        startForm(portal, 'Store with devices', name),
      );
      await both.look('store-options', async portal => {
        const { page } = portal;
        await portal.button('Next').click();
        await page.getByLabel('Version').selectOption(older);
        await page.getByLabel('Backup schedule').fill('0 3 1 1 *');
        await page.getByLabel('Refuse to delete').check();
      });
      await runForm(both, 'store');
      expect(await guest.getCluster(name)).toMatchObject({
        owner: GUESTS,
        version: older,
        workers: { count: 0 },
        backup: { schedule: '0 3 1 1 *' },
        deletionProtection: true,
      });

      await both.openDialog('protected', 'Delete', dialog =>
        dialog.getByText('Deletion protection is on').waitFor(),
      );
      await light.closeDialog();
      await both.sendDialog('protection', 'Protection');
      await both.sendDialog('access', 'Access', async dialog => {
        await dialog.getByRole('button', { name: 'Add entry' }).click();
        await dialog.getByLabel('Group or user').fill(RETAIL);
        await dialog.getByLabel('Role').selectOption('edit');
        await dialog.getByLabel('Namespaces').fill('shop, tills');
      });
      await both.sendDialog('expiry', 'Expiry', async dialog => {
        await dialog.getByLabel('Time from now').fill('8h');
      });
      await both.sendDialog('addons', 'Add-ons', async dialog => {
        await dialog.getByRole('checkbox', { name: 'hello' }).check();
        await dialog.getByLabel('replicas').fill('2');
      });
      expect(await hoursLeft(name)).toBe(8);
      expect(await guest.getCluster(name)).toMatchObject({
        deletionProtection: false,
        access: [
          { subject: RETAIL, role: 'edit', namespaces: ['shop', 'tills'] },
        ],
        addons: [{ name: 'hello', values: { replicas: 2 } }],
      });

      const move = await both.openDialog('move', 'Move');
      await move.getByText('There is no other host to move to.').waitFor();
      expect(await move.locator('[type=submit]').isDisabled()).toBe(true);
      await light.closeDialog();
      await both.openDialog('rotate-keys', 'Rotate keys');
      await light.closeDialog();
      for (const control of ['Scale', 'Sleep', 'Delete']) {
        await both.openDialog(control.toLowerCase(), control);
        await light.closeDialog();
      }

      await waitForPhase(name, 'Ready');
      // The hold keeps the cluster Updating for as long as the look takes.
      await withPodsHeld(
        name,
        async () => {
          await both.sendDialog('upgrade', 'Upgrade');
          await both.look('updating', portal => see(portal, `→ ${newer}`));
        },
        "object.metadata.name.startsWith('server-')",
      );
      expect((await waitForPhase(name, 'Ready')).status.version).toBe(newer);
      await both.look('store-overview', portal => seePhase(portal, 'Ready'));
    }));

  it('is found and given more time with the keyboard alone', () =>
    withPortal('light', async portal => {
      const { page } = portal;
      const { keyboard } = page;
      async function enter(target: Locator, text = ''): Promise<void> {
        await tabTo(target);
        await keyboard.type(text);
        await keyboard.press('Enter');
      }

      await enter(page.getByRole('link', { name: 'Edge clusters' }));
      await page.waitForURL('/edge-clusters');
      await see(portal, 'Totals');
      await enter(page.getByLabel('Search'), name);
      await expectNames(portal, 'Clusters', [name]);
      await enter(page.getByRole('link', { name, exact: true }));
      await enter(moreActions(portal));
      await page.getByRole('menu').waitFor();
      await keyboard.type('Expiry');
      await keyboard.press('Enter');
      await enter(page.getByLabel('Time from now'), '2d');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      expect(await hoursLeft(name)).toBe(48);
      expect(await hasFocus(moreActions(portal))).toBe(true);
    }));

  it('is backed up, cloned, and restored from the tab and from the template', () =>
    withBothThemes(async both => {
      const { light } = both;
      const clone = uniqueName('clone');
      await remember(await kubectlFor(name), 'early');
      await both.each(async portal => {
        await openCluster(portal, name);
        await portal.openTab('Backups');
      });
      await both.sendDialog('schedule', 'Schedule', async dialog => {
        await dialog.getByLabel('Cron schedule').fill('30 2 1 1 *');
        await dialog.getByLabel('Backups to keep').fill('3');
      });
      expect((await guest.getCluster(name)).backup).toEqual({
        schedule: '30 2 1 1 *',
        keep: 3,
      });

      await light.button('Take backup').click();
      const { id } = await eventually(async () => {
        const [newest] = (await guest.listBackups({ cluster: name })).items;
        expect(newest).toMatchObject({
          reason: 'OnDemand',
          phase: 'Completed',
        });
        return newest;
      });
      await both.look('backups', portal =>
        portal.button(`Restore ${id}`).waitFor(),
      );

      await remember(await kubectlFor(name), 'late');
      await both.sendDialog('restore', `Restore ${id}`, dialog =>
        confirm(dialog, name),
      );
      await both.look('restoring', portal => see(portal, /^A restore /));
      const cloning = await both.openDialog('clone', `Clone ${id}`, dialog =>
        dialog.getByLabel('Name of the clone').fill(clone),
      );
      await cloning.locator('[type=submit]').click();
      await see(light, `${clone} is being created`);
      await light.inspect('clone-started');
      await light.closeDialog();
      await see(light, 'A restore completed');
      for (const each of [name, clone]) {
        await waitForPhase(each, 'Ready');
        expect(await recall(await kubectlFor(each))).toEqual(['early']);
      }
      await startDeleting(clone);

      await remember(await kubectlFor(name), 'later');
      await both.look('restore-form', async portal => {
        const { page } = portal;
        await portal.openTemplate('Restore from backup');
        await page.getByRole('combobox', { name: 'Name' }).fill(name);
        await page.getByRole('combobox', { name: 'Backup' }).selectOption(id);
      });
      await runForm(both, 'restore', 'Restore');
      expect(await recall(await kubectlFor(name))).toEqual(['early']);

      await both.each(portal => portal.openTab('Backups'));
      await both.sendDialog('delete-backup', `Delete ${id}`, dialog =>
        confirm(dialog, name),
      );
      const { items } = await guest.listBackups({ cluster: name });
      expect(items.map(backup => backup.id)).not.toContain(id);
      await startDeleting(name);
    }));
});

describe('a preview', () => {
  const name = uniqueName('preview');
  const queued = Array.from({ length: 25 }, (_, at) => `queued-${10 + at}`);

  function podOf(podName: string, script: string, spec: object = {}): object {
    const command = ['sh', '-c', script];
    return {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: podName, namespace: 'default' },
      spec: {
        containers: [{ name: 'main', image: workloadImage, command }],
        ...spec,
      },
    };
  }

  async function pageThroughPods(portal: Portal) {
    const { page } = portal;
    const next = portal.button('Next page');
    await page.getByLabel('Search').fill('queued');
    await expectNames(portal, 'Pods', queued);
    await page.getByRole('button', { name: /^Rows per page/ }).click();
    await page.getByRole('option', { name: '10', exact: true }).click();
    await expectNames(portal, 'Pods', queued.slice(0, 10));
    // The button keeps the focus from one page to the next.
    await tabTo(next);
    for (const from of [10, 20]) {
      await page.keyboard.press('Enter');
      await expectNames(portal, 'Pods', queued.slice(from, from + 10));
    }
    expect(await next.isDisabled()).toBe(true);

    // The sorts are there in the narrow layout too.
    await portal.resize(768);
    await portal.button('Name').click();
    await expectNames(portal, 'Pods', queued.slice(0, 10));
    await portal.button('Name').click();
    await expectNames(portal, 'Pods', queued.slice(-10).reverse());
  }

  it('deploys its manifests, which every tab then shows', () =>
    withBothThemes(async both => {
      const { light } = both;
      const manifest = podOf('shelf', 'sleep 3600');
      await both.look('preview-form', async portal => {
        await startForm(portal, 'Preview environment', name);
        await portal.page.getByLabel('Time to live').fill('3h');
        await portal.page.getByLabel('Worker count').fill('1');
      });
      await both.look('preview-manifests', async portal => {
        await portal.button('Next').click();
        await portal.page
          .getByRole('textbox', { name: 'Manifests' })
          .fill(stringify(manifest));
      });
      await runForm(both, 'preview');
      expect(await hoursLeft(name)).toBe(3);
      await both.look('ready', async portal => {
        await portal.page.getByRole('meter', { name: 'Memory' }).waitFor();
        await portal.page.getByText(/^Timeline/).click();
      });

      await both.each(portal => portal.openTab('Kubeconfig'));
      const kubectl = await downloadKubeconfig(light, name);
      await both.look('kubeconfig', portal =>
        seeRow(portal, 'Issued kubeconfigs', 'user:default/guest'),
      );
      await both.openDialog('revoke-all', 'Revoke all');
      await light.closeDialog();

      // A gated pod costs the node nothing, and a bare Node object counts as a device.
      const gated = { schedulingGates: [{ name: 'test' }] };
      const items = [
        // The template waits for what it deploys, so it cannot bring a pod that crashes.
        podOf('till', 'echo cannot open till.db; exit 3'),
        ...queued.map(each => podOf(each, 'true', gated)),
        { apiVersion: 'v1', kind: 'Node', metadata: { name: 'till-1' } },
      ];
      await kubectl(['create', '--filename=-'], {
        input: { apiVersion: 'v1', kind: 'List', items },
      });
      await guest.createJoinToken(name, {}, { acceptLoss: true });
      await both.look('nodes', async portal => {
        await portal.openTab('Nodes');
        await portal.button('Retire till-1').waitFor();
        await see(portal, 'Join tokens');
      });
      for (const [dialog, button, text] of [
        ['node', 'worker-0', 'MemoryPressure'],
        ['add-device', 'Add device', 'Node name'],
        ['retire', 'Retire till-1', 'Its pods are evicted'],
      ]) {
        await both.openDialog(dialog, button, open =>
          open.getByText(text).first().waitFor(),
        );
        await light.closeDialog();
      }

      await both.look('services', async portal => {
        await portal.openTab('Services');
        await seeRow(portal, 'Services', 'kubernetes');
      });
      await kubectl(['create', 'service', 'clusterip', 'shop', '--tcp=80']);
      await seeRow(light, 'Services', 'shop');

      await both.look('no-backups', portal =>
        expectState(portal, 'Backups', 'No backups'),
      );
      await both.look('pods', async portal => {
        await portal.openTab('Pods');
        await seeRow(portal, 'Pods', queued[0]);
      });
      await both.each(async portal => {
        for (const pod of ['shelf', 'till']) {
          await portal.page.getByLabel('Search').fill(pod);
          await expectNames(portal, 'Pods', [pod]);
        }
      });
      await both.openDialog('pod', 'till', drawer =>
        drawer.getByRole('log').getByText('cannot open till.db').waitFor(),
      );
      await light.closeDialog();
      await light.page.reload();
      await pageThroughPods(light);
      await light.inspect('pods-sorted');

      await both.each(({ page }) =>
        page.route('**/api/edge-cluster/**', route => route.abort()),
      );
      await kubectl(['delete', 'pod', queued[0]]);
      await both.look('stale', portal => see(portal, 'Could not refresh'));
      await both.each(async ({ page }) => {
        expect(await page.getByRole('row').count()).toBeGreaterThan(1);
        await page.unrouteAll();
        await page.getByText('Could not refresh').waitFor({ state: 'hidden' });
      });
      await startDeleting(name);
    }));
});

describe('clusters that are not Ready', () => {
  const prefix = uniqueName('odd');
  const [asleep, failed, foreign, slow] = [
    'asleep',
    'failed',
    'foreign',
    'slow',
  ].map(state => removeLater(`${prefix}-${state}`));

  /** The API would refuse it. */
  const applyInvalid = (name: string, owner: string) =>
    hostKubectl(['apply', '--filename=-'], {
      input: {
        apiVersion: 'edgecluster.dev/v1alpha1',
        kind: 'EdgeCluster',
        metadata: { name, namespace: SYSTEM_NAMESPACE },
        spec: { owner, profile: 'missing' },
      },
    });

  async function lookAtFleet(both: BothThemes) {
    await both.look('fleet', async portal => {
      await portal.page.goto(`/edge-clusters?q=${prefix}`);
      await expectNames(portal, 'Clusters', [asleep, failed, foreign, slow]);
    });
    await both.look('fleet-empty', async portal => {
      await portal.page.getByLabel('Labels').fill('region=nowhere');
      await see(portal, 'Nothing matches');
    });
  }

  it('say what they are on the fleet page, the overview and a tab', () =>
    withBothThemes(async both => {
      async function lookAt(name: string, phase: string, title: string) {
        const state = name.replace(`${prefix}-`, '');
        await both.look(`${state}-overview`, async portal => {
          await openCluster(portal, name);
          await seePhase(portal, phase);
        });
        await both.look(`${state}-tab`, portal =>
          expectState(portal, 'Pods', title),
        );
      }

      await createCluster({ name: asleep, sleeping: true, ttl: '2h' });
      await applyInvalid(failed, GUESTS);
      await applyInvalid(foreign, RETAIL);
      await withPodsHeld(slow, async () => {
        await createCluster({ name: slow });
        await lookAt(slow, 'Provisioning', 'is still provisioning');
        await lookAtFleet(both);
        await startDeleting(slow);
      });
      await lookAt(failed, 'Failed', 'The cluster has failed');
      await lookAt(foreign, 'Failed', 'You may not look inside');
      await lookAt(asleep, 'Sleeping', 'The cluster is asleep');

      const { namespace } = (await admin.getCluster(asleep)).status;
      const setFinalizers = (finalizers: string[]) =>
        hostKubectl(['apply', '--filename=-'], {
          input: {
            apiVersion: 'v1',
            kind: 'ConfigMap',
            metadata: { name: 'blocker', namespace, finalizers },
          },
        });
      await setFinalizers(['example.com/hold']);
      try {
        await startDeleting(asleep);
        await both.look('deleting-tab', portal =>
          see(portal, 'The cluster is being deleted'),
        );
        await both.look('deleting-overview', async portal => {
          await portal.openTab('Overview');
          await see(portal, 'example.com/hold');
        });
      } finally {
        await setFinalizers([]);
      }
      await both.look('gone', portal =>
        see(portal, 'This cluster does not exist'),
      );
    }));
});
