import { createDevice, findNode, runOn } from '../devices/device';
import {
  createReadyCluster,
  deleteCluster,
  eventually,
  findEntity,
  guest,
  slowStoryOn,
} from '../harness';
import type { Portal } from './Portal';
import { withPortal } from './withPortal';

async function copyCommand(portal: Portal, nodeName: string): Promise<string> {
  const { page } = portal;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await portal.button('Add device').click();
  await page.getByLabel('Node name').fill('Not a name');
  await page.getByLabel('Labels').fill('floor=1');
  await portal.button('Get command').click();
  await page.getByRole('alert').getByText('lower-case DNS name').waitFor();
  await portal.screenshot('add-device');

  await page.getByLabel('Node name').fill(nodeName);
  await portal.button('Get command').click();
  await portal.button('Copy command').click();
  await portal.screenshot('join-command');
  const command = await page.evaluate<string>('navigator.clipboard.readText()');
  await portal.button('Done').click();
  return command;
}

it.each(slowStoryOn('k3s'))(
  'an owner joins a device to a %s cluster and retires it',
  async distribution => {
    const theme = distribution === 'k3s' ? 'light' : 'dark';
    const [{ name }, device] = await Promise.all([
      createReadyCluster({ distribution }),
      createDevice(),
    ]);
    await eventually(async () => expect(await findEntity(name)).toBeDefined());

    await withPortal(theme, async portal => {
      const { page } = portal;
      await page.goto(`/catalog/default/resource/${name}/nodes`);
      await page.getByText('Choose Add device').waitFor();
      await portal.screenshot('no-nodes');

      await runOn(device, await copyCommand(portal, 'till-1'));
      await eventually(async () =>
        expect(await portal.rows('Nodes')).toMatchObject([
          { Name: 'till-1', Status: 'Ready', Type: 'Device' },
        ]),
      );
      await portal.screenshot('device');

      await page.getByRole('button', { name: /^Revoke / }).click();
      await page.getByText('Join tokens').waitFor({ state: 'detached' });
      expect((await guest.listJoinTokens(name)).items).toEqual([]);

      await portal.button('Retire till-1').click();
      await portal.screenshot('retire');
      await portal.button('Retire').click();
      await page.getByText('No nodes').waitFor();
      expect(await findNode(name, 'till-1')).toBeUndefined();
    });
    await Promise.all([device.switchOff(), deleteCluster(name)]);
  },
);
