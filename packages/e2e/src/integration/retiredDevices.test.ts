import {
  admin,
  createReadyCluster,
  eventually,
  guest,
  hostKubectl,
  kubectlWith,
  request,
  SYSTEM_NAMESPACE,
  waitForPhase,
  type Kubectl,
} from '../harness';
import { accepts, asUser } from '../support/credentials';
import { waitForReason } from '../support/status';
import { putNode } from './support/host';
import { requestNodeKey } from './support/nodeKeys';
import { offering, usePodRunner } from './support/PodRunner';
import { startPlugin } from './support/testBackend';

const runner = usePodRunner();
runner.takesDevices = true;

const RETIRED = /this-device-is-retired/;

let name: string;
let kubeconfig: string;
let kubectl: Kubectl;

const register = (key: string, node: string) =>
  kubectlWith(key)(['create', '--validate=false', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'Node', metadata: { name: node } },
  });

const listServices = (key: string) =>
  kubectlWith(key)(['get', '--raw=/api/v1/services']);

const expectRefused = (key: string) =>
  eventually(() => expect(listServices(key)).rejects.toThrow(RETIRED));

async function newToken(nodeName?: string) {
  const { id, token } = await guest.createJoinToken(name, { nodeName });
  return { id, holder: asUser(kubeconfig, { token }) };
}

async function join(node: string) {
  const token = await newToken(node);
  const key = await requestNodeKey(token.holder, node);
  await register(key, node);
  return { key, token };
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
  ({ kubeconfig } = await admin.createKubeconfig(name));
  kubectl = kubectlWith(kubeconfig);
  // No kubelet runs it here, and a cluster with a node would wait for it.
  await kubectl([
    'scale',
    'deployment/coredns',
    '--namespace=kube-system',
    '--replicas=0',
  ]);
});

// The tests tell one story, in order.
describe('the devices of a kubernetes cluster', () => {
  let till: Awaited<ReturnType<typeof join>>;
  let other: typeof till;
  let successor: string;

  it('get only the name that their token is for, and none that is taken', async () => {
    till = await join('till');
    other = await join('other');
    const open = await newToken();
    const bound = await newToken('spare');

    await expect(requestNodeKey(bound.holder, 'free')).rejects.toThrow(
      'admits only spare',
    );
    await expect(requestNodeKey(open.holder, 'other')).rejects.toThrow(
      'has a node named other',
    );
    await expect(requestNodeKey(open.holder, 'worker-0')).rejects.toThrow(
      "no device's",
    );
    const { items } = await guest.listEvents(name, { source: 'change' });
    expect(items.map(({ reason }) => reason)).toContain('DeviceRefused');
    await guest.revokeJoinToken(name, open.id);
  });

  it("lose their key, their open watches, their pods' tokens and their join token when retired", async () => {
    await kubectl([
      'run',
      'app',
      '--image=none',
      '--overrides={"spec":{"nodeName":"till"}}',
    ]);
    const podToken = await kubectl([
      'create',
      'token',
      'default',
      '--bound-object-kind=Pod',
      '--bound-object-name=app',
    ]);
    expect(await accepts(kubectl, podToken)).toBe(true);
    await kubectl([
      'patch',
      'node/till',
      '--patch={"metadata":{"finalizers":["example.com/hold"]}}',
    ]);
    const watch = kubectlWith(till.key)([
      'get',
      '--raw=/api/v1/services?watch=true&timeoutSeconds=3600',
    ]).catch(() => '');

    expect(await guest.retireNode(name, 'till')).toMatchObject({
      pending: false,
      revokedTokens: [till.token.id],
    });

    await watch;
    await expectRefused(till.key);
    await expect(register(till.key, 'till')).rejects.toThrow(RETIRED);
    expect(await accepts(kubectl, podToken)).toBe(false);
    await listServices(other.key);
    await waitForPhase(name, 'Ready');
  });

  it('leave their name to a new machine, whose renewed key works while the old one stays refused', async () => {
    const { key } = await join('till');

    successor = await requestNodeKey(key, 'till');

    await listServices(successor);
    await expect(listServices(till.key)).rejects.toThrow(RETIRED);
    expect((await guest.listNodes(name)).items.map(node => node.name)).toEqual([
      'other',
      'till',
    ]);
  });

  it('can be retired while the cluster sleeps, and stay retired through its sleep', async () => {
    await admin.updateCluster(name, { sleeping: true });
    await waitForPhase(name, 'Sleeping');

    const answer = await request(
      'guest',
      'DELETE',
      `/clusters/${name}/nodes/other`,
    );
    await admin.updateCluster(name, { sleeping: false });
    await waitForPhase(name, 'Ready');

    expect(answer).toMatchObject({ status: 202, body: { pending: true } });
    await expect(listServices(other.key)).rejects.toThrow(RETIRED);
    await expect(listServices(till.key)).rejects.toThrow(RETIRED);
    expect(await kubectl(['get', 'nodes', '--output=name'])).toBe(
      'node/till\n',
    );
    expect(
      (await guest.listJoinTokens(name)).items.map(({ id }) => id),
    ).not.toContain(other.token.id);
    await listServices(successor);
  });

  it('can be retired while the cluster is stalled', async () => {
    await hostKubectl([
      'patch',
      `edgecluster/${name}`,
      `--namespace=${SYSTEM_NAMESPACE}`,
      '--type=merge',
      '--patch={"spec":{"profile":"gone"}}',
    ]);
    await waitForReason(name, 'InvalidSpec');

    await guest.retireNode(name, 'till');

    await expectRefused(successor);
  });
});
