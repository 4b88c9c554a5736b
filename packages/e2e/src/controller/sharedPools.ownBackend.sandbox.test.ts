import {
  createCluster,
  eventually,
  hostKubectl,
  RETAIL,
  restartBackend,
  waitForPhase,
} from '../harness';
import { removePools, waitForMembers } from '../support/pools';

const SHARED = { workers: { shared: true } };

afterAll(removePools);

it('gives a warm cluster with shared nodes only to an allowed owner, with its syncer and DNS running', async () => {
  await restartBackend({
    config: {
      edgeCluster: {
        hosts: { default: { sharedNodes: { allowedOwners: [RETAIL] } } },
        pools: [{ size: 1, ...SHARED }],
      },
    },
  });
  const [{ status }] = await waitForMembers(1);
  const runningPods = () =>
    Promise.all(
      [status?.namespace, `${status?.namespace}-pods`].map(namespace =>
        hostKubectl([
          ...['get', 'pods', `--namespace=${namespace}`],
          '--field-selector=status.phase=Running',
          '--output=jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {..restartCount}, {end}',
        ]),
      ),
    );
  // The pod of the DNS probe may still be on its way out.
  const before = await eventually(async () => {
    const pods = await runningPods();
    expect(pods[1]).not.toContain('probe');
    return pods;
  });

  await expect(createCluster(SHARED)).rejects.toThrow('may not have shared');
  const { id, name } = await createCluster({ owner: RETAIL, ...SHARED });
  await waitForPhase(name, 'Ready');

  expect(id).toBe(status?.id);
  expect(before).toEqual([
    expect.stringContaining('syncer-0'),
    expect.stringContaining('coredns'),
  ]);
  expect(await runningPods()).toEqual(before);
});
