import { join } from 'node:path';
import { stateDir } from '@edge-cluster/dev';
import { admin, eventually, guest, kubectlFor, waitForPhase } from '../harness';
import { addNodes, nodeReads } from '../support/madeUpNodes';
import { compareDeviceList, copyNodes } from './deviceList';
import { LONG, ON_SECOND, ParkedFleet } from './ParkedFleet';

const CLUSTERS = 400;
const TILLS = ['till-1', 'till-2', 'till-3'];

let fleet: ParkedFleet;

beforeAll(async () => {
  fleet = await ParkedFleet.start();
});

afterAll(() => fleet?.proxy.close());

it('the list of devices', async () => {
  const { id, version } = await admin.createCluster({
    ...ON_SECOND,
    name: 'running',
  });
  await waitForPhase('running', 'Ready');
  const kubectl = await kubectlFor('running');
  const labels = {
    role: 'till',
    'kubernetes.io/arch': 'amd64',
    'kubernetes.io/os': 'linux',
  };
  await addNodes(
    kubectl,
    Object.fromEntries(
      TILLS.map(name => [name, { ready: false, version, labels }]),
    ),
  );
  await fleet.growTo(CLUSTERS - 1);
  // The controller manager reads each silent node once more, to mark it as unreachable.
  await eventually(async () => {
    const taints = await kubectl([
      'get',
      'nodes',
      '--output=jsonpath={..taints[*].key}',
    ]);
    expect(taints).toContain('unreachable');
    expect((await guest.listFleetNodes()).totalItems).toBe(TILLS.length);
  }, LONG);
  await copyNodes(join(stateDir(), 'database/sandbox/edge-cluster.sqlite'), id);

  // The controller's own resync may read nodes during one attempt. A list that asked tenants would in every one.
  await eventually(
    async () => {
      const reads = await nodeReads(kubectl);
      fleet.proxy.requests = [];
      const print = await compareDeviceList(CLUSTERS, CLUSTERS * TILLS.length);
      expect(await nodeReads(kubectl)).toBe(reads);
      // A call to a parked cluster would begin with a read of its keys or its pods on the host.
      expect(
        fleet.proxy.requests.filter(line =>
          /^GET .*\/namespaces\/ec-/.test(line),
        ),
      ).toEqual([]);
      print();
    },
    { timeoutMs: 10 * 60_000 },
  );
  await fleet.backend.close();
}, 3_600_000);
