import { eventually, GUESTS, PLATFORM, restartBackend } from '../harness';
import { withPortal } from './withPortal';

it('shows an admin the checks of a host, and what to do about one that fails', async () => {
  await restartBackend({
    config: {
      edgeCluster: {
        admins: [PLATFORM, GUESTS],
        profiles: { default: { storageClassName: 'missing' } },
      },
    },
  });

  await withPortal('light', async portal => {
    await portal.page.goto('/edge-clusters');
    await portal.button('Checks of the host default').click();

    const rows = await eventually(async () => {
      const shown = await portal.rows('Checks');
      expect(shown).toHaveLength(9);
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
