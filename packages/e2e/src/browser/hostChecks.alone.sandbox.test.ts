import {
  createReadyCluster,
  eventually,
  guest,
  GUESTS,
  PLATFORM,
  restartBackend,
} from '../harness';
import { see } from './clusterPage';
import { withPortal } from './withPortal';

beforeAll(async () => {
  await restartBackend({
    config: {
      edgeCluster: {
        admins: [PLATFORM, GUESTS],
        profiles: { default: { storageClassName: 'missing' } },
      },
    },
  });
});

it('shows an admin the checks of a host, and what to do about one that fails', async () => {
  await withPortal('light', async portal => {
    await portal.page.goto('/edge-clusters');
    await portal.button('Checks of the host default').click();

    const rows = await eventually(async () => {
      const shown = await portal.rows('Checks');
      expect(shown).toHaveLength(13);
      return shown;
    });
    expect(rows.filter(({ Status }) => Status === 'Fail')).toEqual([
      {
        Check: 'storage',
        Status: 'Fail',
        Message: expect.stringContaining('"missing"'),
      },
    ]);
    await portal.screenshot('host-checks');
  });
});

it("lets an admin revoke one user's credentials", async () => {
  // It needs no volume, for which this config names no class that exists.
  const { name } = await createReadyCluster({
    distribution: 'kubernetes',
    storage: { ephemeral: true },
  });
  const { id } = await guest.createKubeconfig(name, {});

  await withPortal('light', async portal => {
    const { page } = portal;
    await page.goto('/edge-clusters');
    await portal.button('Offboarding').click();
    await page.getByLabel('User or service').fill('guest');
    await portal.button('Find credentials').click();
    await page.waitForURL('/edge-clusters/offboarding?subject=guest');
    await page.reload();
    await page.getByRole('cell', { name: id }).waitFor();
    await portal.inspect('offboarding');

    await portal.button('Revoke all').click();
    await page.getByRole('dialog').locator('[type=submit]').click();
    await see(portal, /credentials? (was|were) revoked/);
    await page.getByRole('cell', { name: id }).waitFor({ state: 'detached' });
    await portal.inspect('offboarded');
    await portal.button('All clusters').click();
    await page.waitForURL('/edge-clusters');
  });

  expect((await guest.listKubeconfigs(name)).items).toEqual([]);
});
