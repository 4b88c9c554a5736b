import { createReadyCluster, eventually, kubectlFor } from '../harness';
import { addNodes } from '../support/madeUpNodes';
import { withPortal } from './withPortal';

it("lists the fleet's devices by the filters in the URL, and leads to a cluster's nodes", () =>
  withPortal('light', async portal => {
    const { page } = portal;
    const { name, version } = await createReadyCluster({
      distribution: 'kubernetes',
    });
    await addNodes(await kubectlFor(name), {
      till: { ready: false, version, labels: { role: 'till' } },
      kiosk: { ready: false, version: 'v1.20.0' },
    });
    const expectRows = (...rows: object[]) =>
      eventually(async () =>
        expect(await portal.rows('Devices')).toMatchObject(rows),
      );

    await page.goto('/edge-clusters');
    await page.getByRole('button', { name: 'Devices', exact: true }).click();
    await page.getByLabel('Cluster', { exact: true }).fill(name);
    await page.waitForURL(`**/edge-clusters/devices?cluster=${name}`);
    await expectRows(
      { Name: 'kiosk', Cluster: name, Status: 'Not ready' },
      { Name: 'till', Labels: 'role=till' },
    );
    await portal.inspect('devices');
    await portal.checkFit('devices');

    await page.getByLabel('Version lag').selectOption('Too old');
    await page.waitForURL(/lag=unsupported/);
    await page.reload();
    await expectRows({ Name: 'kiosk' });

    await page.getByLabel('Device labels').fill('role=till');
    await page.getByText('Nothing matches').waitFor();
    await page.getByLabel('Version lag').selectOption('All versions');
    await expectRows({ Name: 'till' });

    await page.getByRole('table').getByRole('link', { name }).click();
    await page.waitForURL(`**/resource/${name}/nodes`);
    await eventually(async () =>
      expect(await portal.rows('Nodes')).toHaveLength(2),
    );
  }));
