import {
  admin,
  clientFor,
  createReadyCluster,
  guest,
  kubectlWith,
  type Kubectl,
} from '../harness';
import { putNode } from './support/host';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

const runner = usePodRunner();
runner.takesDevices = true;

let name: string;
let kubectl: Kubectl;

const addCordonedNode = (node: string, annotations = {}) =>
  kubectl(['create', '--validate=false', '--filename=-'], {
    input: {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: node, annotations },
      spec: { unschedulable: true },
    },
  });

async function isCordoned(node: string): Promise<boolean> {
  const { spec } = await kubectl.json<{ spec: { unschedulable?: boolean } }>([
    'get',
    `node/${node}`,
  ]);
  return spec.unschedulable ?? false;
}

beforeAll(async () => {
  await putNode('node');
  await startPlugin({
    distributions: offering(),
    host: { tenantRoute: 'portForward' },
  });
  ({ name } = await createReadyCluster({
    exposure: { hostname: runner.hostname },
  }));
  kubectl = kubectlWith((await admin.createKubeconfig(name)).kubeconfig);
});

describe('uncordoning a node', () => {
  it('makes the node schedulable, and records one change however often it is asked', async () => {
    await addCordonedNode('till');

    expect(await guest.uncordonNode(name, 'till')).toEqual({ name: 'till' });
    await guest.uncordonNode(name, 'till');

    expect(await isCordoned('till')).toBe(false);
    const { items } = await guest.listEvents(name, { source: 'change' });
    expect(
      items.filter(({ reason }) => reason === 'NodeUncordoned'),
    ).toMatchObject([
      { message: 'user:default/guest uncordoned the node till' },
    ]);
  });

  it('is refused to a caller who may not retire nodes', async () => {
    await addCordonedNode('kiosk');

    await expect(
      clientFor('retail-ci').uncordonNode(name, 'kiosk'),
    ).rejects.toMatchObject({ statusCode: 403 });
    expect(await isCordoned('kiosk')).toBe(true);
  });

  it('leaves alone a worker that the controller is draining', async () => {
    await addCordonedNode('worker-7', {
      'edgecluster.dev/draining-since': new Date().toISOString(),
    });

    await expect(guest.uncordonNode(name, 'worker-7')).rejects.toMatchObject({
      statusCode: 409,
    });
    expect(await isCordoned('worker-7')).toBe(true);
  });

  it.each(['none', 'No/Name'])('answers 404 for the node %s', async node => {
    await expect(guest.uncordonNode(name, node)).rejects.toMatchObject({
      statusCode: 404,
    });
  });
});
