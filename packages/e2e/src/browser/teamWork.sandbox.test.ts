import { readFileSync } from 'node:fs';
import { createDevice, findNode, runOn } from '../devices/device';
import {
  CLUSTER_TIMEOUT_MS,
  eventually,
  findCluster,
  guest,
  kubectlFor,
  slowStoryOn,
  uniqueName,
  waitForPhase,
  waitUntilGone,
  workloadImage,
} from '../harness';
import { seriousFindings } from './accessibility';
import { acceptLoss, expectState, fillCreateForm } from './clusterPage';
import { press } from './controls';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

const LAST_WORDS = 'cannot open <b>till.db</b>';
const PATIENTLY = { timeoutMs: CLUSTER_TIMEOUT_MS };

function expectRow(portal: Portal, table: string, row: object) {
  return eventually(
    async () =>
      expect(await portal.rows(table)).toContainEqual(
        expect.objectContaining(row),
      ),
    PATIENTLY,
  );
}

const openFleet = ({ page }: Portal) =>
  page
    .getByRole('navigation', { name: 'sidebar nav' })
    .getByRole('link', { name: 'Edge clusters' })
    .click();

/** Uses one of the overview's controls. */
async function control(
  portal: Portal,
  name: string,
  fields: Record<string, string> = {},
) {
  const button = { name, exact: true };
  const dialog = portal.page.getByRole('dialog');
  await portal.openTab('Overview');
  await press(portal, name);
  for (const [label, text] of Object.entries(fields)) {
    await dialog.getByLabel(label).fill(text);
  }
  await portal.inspect(`${name.toLowerCase()}-dialog`);
  await dialog.getByRole('button', button).click();
  await dialog.waitFor({ state: 'detached' });
}

async function createFromFleet(
  portal: Portal,
  name: string,
  distribution: string,
) {
  const { page } = portal;
  await openFleet(portal);
  await portal.button('Create cluster').first().click();
  await fillCreateForm(portal, name, distribution);
  await page.waitForURL('/create/tasks/*');

  await openFleet(portal);
  await page.getByLabel('Search').first().fill(name);
  await page.waitForURL(url => url.search.includes(name));
  await expectRow(portal, 'Clusters', {
    Name: name,
    Phase: 'Ready',
    'Ready nodes': '1/1',
  });
  await portal.inspect('fleet');
  await page.getByRole('link', { name, exact: true }).click();
  await page.getByRole('meter', { name: 'Memory' }).waitFor();
  await portal.inspect('overview');
}

async function findCrashingPod(portal: Portal, name: string) {
  const { page } = portal;
  const kubectl = await kubectlFor(name);
  await portal.openTab('Pods');
  await kubectl([
    ...['run', 'till', `--image=${workloadImage}`],
    ...['--', 'sh', '-c', `echo '${LAST_WORDS}'; exit 3`],
  ]);

  await portal.button('till').click();
  await page
    .getByRole('dialog')
    .getByText(/exit code 3/)
    .first()
    .waitFor();
  await page.getByRole('log').getByText(LAST_WORDS).waitFor();
  await portal.inspect('pod');
  // A run that has just begun has written nothing.
  await eventually(async () => {
    const [file] = await Promise.all([
      page.waitForEvent('download', { timeout: 15_000 }),
      portal.button('Download').click(),
    ]);
    expect(readFileSync(await file.path(), 'utf8')).toBe(`${LAST_WORDS}\n`);
  });
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await portal.inspect('pods');

  await portal.openTab('Services');
  await expectRow(portal, 'Services', {
    Name: 'kubernetes',
    'Ready endpoints': '1/1',
  });
  await portal.inspect('services');
}

async function copyCommand(
  portal: Portal,
  name: string,
  nodeName: string,
): Promise<string> {
  const { page } = portal;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await portal.button('Add device').click();
  await page.getByLabel('Node name').fill('Not a name');
  await page.getByLabel('Labels').fill('floor=1');
  await portal.button('Get command').click();
  await page.getByRole('alert').getByText('lower-case DNS name').waitFor();
  await portal.inspect('add-device');

  await page.getByLabel('Node name').fill(nodeName);
  await page.getByLabel('Each machine waits until it is approved').check();
  await portal.button('Get command').click();
  // The cluster has a worker pod, which the device may not reach.
  await acceptLoss(page.getByRole('dialog'), name);
  await portal.inspect('losses');
  await portal.button('Get command').click();
  await portal.button('Copy command').click();
  await portal.inspect('join-command');
  const command = await page.evaluate<string>('navigator.clipboard.readText()');
  await portal.button('Done').click();
  return command;
}

async function addAndRetireDevice(portal: Portal, name: string) {
  const { page } = portal;
  const device = await createDevice();
  await portal.openTab('Nodes');
  const joining = runOn(device, await copyCommand(portal, name, 'till-1'));
  await portal.button('Approve till-1').waitFor();
  await portal.inspect('waiting-device');
  await Promise.all([portal.button('Approve till-1').click(), joining]);
  await expectRow(portal, 'Nodes', {
    Name: 'till-1',
    Status: 'Ready',
    Type: 'Device',
  });
  await portal.inspect('nodes');
  await portal.button('till-1').press('Enter');
  await page.getByRole('dialog').getByText('MemoryPressure').waitFor();
  await portal.inspect('node');
  await portal.button('Close').click();

  await page.getByRole('button', { name: /^Revoke / }).click();
  await page.getByText('Join tokens').waitFor({ state: 'detached' });
  expect((await guest.listJoinTokens(name)).items).toEqual([]);

  await portal.button('Retire till-1').click();
  await portal.inspect('retire');
  await portal.button('Retire').click();
  await eventually(async () =>
    expect(await findNode(name, 'till-1')).toBeUndefined(),
  );
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await device.switchOff();
}

it.each(slowStoryOn('k3s'))(
  'a team does all its work on a %s cluster in the portal',
  distribution =>
    withPortal(distribution === 'k3s' ? 'light' : 'dark', async portal => {
      const { page } = portal;
      const name = uniqueName('store');
      await createFromFleet(portal, name, distribution);
      await findCrashingPod(portal, name);
      await addAndRetireDevice(portal, name);

      await control(portal, 'Scale', {
        'Worker count': '0',
      });
      await expectState(portal, 'Nodes', 'No nodes');

      await portal.openTab('Backups');
      await portal.button('Take backup').click();
      await page
        .getByRole('table', { name: 'Backups' })
        .getByText('Completed')
        .waitFor();
      await portal.inspect('backups');
      expect((await guest.listBackups({ cluster: name })).items).toMatchObject([
        { phase: 'Completed' },
      ]);

      await control(portal, 'Sleep');
      await waitForPhase(name, 'Sleeping');
      await expectState(portal, 'Services', 'The cluster is asleep');
      await portal.inspect('asleep');
      await portal.button('Wake').click();
      await expectRow(portal, 'Services', { Name: 'kubernetes' });

      expect((await findCluster(name))?.workers).toEqual({ count: 0 });
      await control(portal, 'Delete', { 'Cluster name': name });
      await waitUntilGone(name);

      // So that a silent axe cannot pass for a clean page.
      await page.evaluate(
        'document.body.append(document.createElement("button")); true',
      );
      expect(await seriousFindings(page)).toContainEqual(
        expect.stringContaining('button-name'),
      );
    }),
);
