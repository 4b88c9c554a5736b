import { createReadyCluster, guest, request } from '../harness';

it.concurrent.each(['k3s', 'kubernetes'] as const)(
  'gives no join command for a %s cluster that only the host can reach',
  async distribution => {
    const { name } = await createReadyCluster({
      distribution,
      exposure: { type: 'ClusterIP' },
    });

    const { status, body } = await request(
      'guest',
      'POST',
      `/clusters/${name}/join-tokens`,
      {},
    );

    expect(status).toBe(409);
    expect(body.error.message).toContain('ClusterIP');
    expect((await guest.listJoinTokens(name)).items).toEqual([]);
  },
);
