import {
  type Cluster,
  lossesOf,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { parse } from 'yaml';
import { completed, endOf } from '../backups/operations';
import { recall, remember } from '../backups/tenantData';
import {
  admin,
  clientFor,
  createReadyCluster,
  eventually,
  guest,
  hostKubectl,
  kubectlFor,
  kubectlWith,
  request,
  SYSTEM_NAMESPACE,
  waitForPhase,
} from '../harness';
import {
  createIn,
  makeOwnCredentials,
  READ_VERSION,
  requestCertificate,
  stillWorking,
} from '../support/adminCredentials';
import {
  ClusterWriter,
  Datastore,
  Kinds,
  KubeClient,
} from '../support/backendInternals';
import { accepts, asUser } from '../support/credentials';
import {
  credentialRights,
  findHostSecret,
  kubeconfigIn,
} from '../support/credentialSecrets';
import { deadWebhook } from '../support/deadWebhook';
import { waitForReason } from '../support/status';
import { requestNodeKey } from './support/nodeKeys';
import { offering } from './support/PodRunner';
import { reachDatastores } from './support/reachDatastores';
import { useStepRig } from './support/StepRig';
import { restartPlugin, startPlugin } from './support/testBackend';

// The rig runs no step here. It stands for a second replica, which only follows the host.
const replica = useStepRig(() => ({}));
const { runner } = replica;
runner.takesDevices = true;
runner.holds = () => false;

const STAGES = ['Halting', 'Replacing', 'Resuming', 'Recording'];
const HELP_DESK = 'group:default/help-desk';

let name: string;
let namespace: string;
let earlier: Record<string, string>;

const rotate = (): Promise<Cluster> =>
  guest.rotateKeys(name, { acceptLoss: true });

const expectRefusal = (words: string): Promise<void> =>
  expect(rotate()).rejects.toMatchObject({
    statusCode: 409,
    cause: { message: expect.stringContaining(words) },
  });

const onHost = (...args: string[]): Promise<string> =>
  hostKubectl([...args, `--namespace=${namespace}`]);

const secretData = (secret: string): Promise<string> =>
  onHost('get', `secret/${secret}`, '--output=jsonpath={.data}');

async function newKubeconfig(): Promise<string> {
  return (await admin.createKubeconfig(name)).kubeconfig;
}

/** Gives a kubeconfig with the device's certificate. */
async function join(node: string): Promise<{ key: string }> {
  const issued = await guest.createJoinToken(name, { nodeName: node });
  const token = asUser(await newKubeconfig(), { token: issued.token });
  const key = await requestNodeKey(token, node);
  await createIn(kubectlWith(key), {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: node },
  });
  return { key };
}

/** A kubeconfig with the token that a GitOps tool now has. */
async function asGitOpsTool(): Promise<string> {
  const secret = await findHostSecret('flux', `edge-cluster.${name}.flux`);
  const [{ user }] = parse(kubeconfigIn(secret!)).users;
  return asUser(await newKubeconfig(), user);
}

async function historyOf(reason: string): Promise<string[]> {
  const { items } = await guest.listEvents(name, { source: 'change' });
  return items.filter(each => each.reason === reason).map(each => each.message);
}

async function listOnReplica(): Promise<unknown[]> {
  const { host, tenants } = replica.parts;
  const { metadata, status } = (await host.fetch(name))!;
  const { client } = await tenants.get({
    host,
    namespace,
    ownerUid: metadata.uid,
    address: status!.address!,
    isGated: true,
  });
  return client.list(Kinds.Namespace);
}

/** Ends the backend just before it records that a stage is done, once for each stage, and starts another. Gives those stages. */
async function dyingAfterEachStage(
  work: () => Promise<unknown>,
): Promise<string[]> {
  const deaths: string[] = [];
  let restarts = Promise.resolve();
  const { writeStatus } = ClusterWriter.prototype;
  const dead = new WeakSet<object>();
  const spy = jest
    .spyOn(ClusterWriter.prototype, 'writeStatus')
    .mockImplementation(async function write(this: ClusterWriter, status) {
      const { host } = this as unknown as { host: object };
      const stage = this.cluster.status?.work?.stage;
      if (stage && stage !== status.work?.stage && !deaths.includes(stage)) {
        deaths.push(stage);
        dead.add(host);
        restarts = restarts.then(restartPlugin);
      }
      if (dead.has(host)) {
        throw new Error('the backend has died');
      }
      await writeStatus.call(this, status);
    });
  try {
    await work();
  } finally {
    spy.mockRestore();
    await restarts;
  }
  return deaths;
}

beforeAll(async () => {
  reachDatastores();
  await hostKubectl(['create', 'namespace', 'flux']);
  await credentialRights('apply', 'flux');
  await startPlugin({
    distributions: offering(),
    host: {
      tenantRoute: 'portForward',
      workerPods: { allowedOwners: ['*'] },
      credentialNamespaces: { flux: { allowedOwners: ['*'] } },
    },
  });
  ({
    name,
    status: { namespace },
  } = await createReadyCluster({
    exposure: { hostname: runner.hostname },
    access: [{ subject: HELP_DESK, role: 'admin' }],
    credentials: [{ name: 'flux', role: 'admin', format: 'kubeconfig' }],
  }));
  const kubectl = await kubectlFor(name);
  // No kubelet runs it here, and a cluster with a node would wait for it.
  await kubectl([
    'scale',
    'deployment/coredns',
    '--namespace=kube-system',
    '--replicas=0',
  ]);
  await remember(kubectl, 'prices');
});

// The tests tell one story, in order.
describe('POST /clusters/:name/rotate-keys', () => {
  it("is not for the cluster's admins, and a dry run changes nothing", async () => {
    await expect(
      clientFor('help-desk-member').rotateKeys(name),
    ).rejects.toMatchObject({ statusCode: 403 });

    const { status } = await guest.rotateKeys(name, { dryRun: true });

    expect(status.operation).toMatchObject({ type: 'Rotation' });
    expect((await guest.getCluster(name)).status.operation).toBeUndefined();
  });

  it('names the devices that must enrol again, also in a dry run', async () => {
    const till = await join('till');
    const retired = await join('retired');
    await guest.retireNode(name, 'retired');
    await eventually(() =>
      expect(kubectlWith(retired.key)(READ_VERSION)).rejects.toThrow(
        'this-device-is-retired',
      ),
    );
    const { token } = await guest.createJoinToken(name, { nodeName: 'boxed' });
    earlier = {
      joinToken: asUser(await newKubeconfig(), { token }),
      deviceKey: till.key,
    };
    await waitForPhase(name, 'Ready');

    for (const dryRun of [true, false]) {
      const error = await guest
        .rotateKeys(name, { dryRun })
        .catch(each => each);
      expect(error.statusCode).toBe(409);
      expect(lossesOf(error)).toEqual([
        {
          kind: 'Device',
          name: 'till',
          message: expect.stringContaining('must enrol again'),
        },
        {
          kind: 'Device',
          name: 'boxed',
          message: expect.stringContaining('would be revoked'),
        },
      ]);
    }
    expect((await guest.getCluster(name)).status.operation).toBeUndefined();
  });

  // Kubelets take any client certificate of the server CA, which a rotation keeps.
  it('need not fear the signer that has the server CA, which nobody may ask', async () => {
    await expect(
      requestCertificate(
        await kubectlFor(name),
        'legacy',
        'kubernetes.io/legacy-unknown',
      ),
    ).rejects.toThrow('legacy signerName is not allowed');
  });

  it('fails, and leaves the cluster on its keys, if the datastore stays out of reach', async () => {
    const fault = jest
      .spyOn(Datastore.prototype, 'inspect')
      .mockRejectedValue(new Error('etcd is away'));
    const started = await rotate();
    await eventually(async () =>
      expect(
        (
          await guest.getCluster(name)
        ).status.operation?.message,
      ).toContain('etcd is away'),
    );

    await eventually(async () => {
      await hostKubectl([
        ...['patch', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
        ...['--subresource=status', '--type=json'],
        '--patch=[{"op":"replace","path":"/status/waits/OperationDone/since","value":"2020-01-01T00:00:00Z"}]',
      ]);
    });
    const operation = await endOf(started);
    fault.mockRestore();

    expect(operation).toMatchObject({
      phase: 'Failed',
      message: expect.stringMatching(/may still work.*etcd is away/),
    });
    expect(
      (await waitForPhase(name, 'Ready')).status.keysRotatedAt,
    ).toBeUndefined();
    expect(await stillWorking(earlier)).toEqual(['joinToken', 'deviceKey']);
  });

  it('ends every credential and open watch, in a cluster that refuses all writes, although the backend dies after each stage', async () => {
    const kubeconfig = await newKubeconfig();
    earlier = {
      ...earlier,
      gitOps: await asGitOpsTool(),
      ...(await makeOwnCredentials(kubeconfig)),
    };
    await eventually(async () =>
      expect(await stillWorking(earlier)).toEqual(Object.keys(earlier)),
    );
    await listOnReplica();
    const identity = await secretData('identity');
    const kubectl = kubectlWith(kubeconfig);
    await kubectl([
      'patch',
      'node/till',
      '--patch={"metadata":{"finalizers":["example.com/hold"]}}',
    ]);
    await createIn(kubectl, deadWebhook('everything'));
    const watch = kubectl(
      ['get', '--raw=/api/v1/secrets?watch=true&timeoutSeconds=3600'],
      { timeoutMs: 3_600_000 },
    ).catch(() => '');

    const deaths = await dyingAfterEachStage(async () => endOf(await rotate()));

    await watch;
    expect(deaths).toEqual(STAGES);
    const { operation, keysRotatedAt } = (await guest.getCluster(name)).status;
    expect(operation).toMatchObject({
      phase: 'Completed',
      startedAt: keysRotatedAt,
      downtimeSeconds: expect.any(Number),
      message: expect.stringContaining('Devices that must enrol again: 1.'),
    });
    expect(await stillWorking(earlier)).toEqual([]);
    expect(await secretData('identity')).toBe(identity);
  });

  it('keeps the data, and removes the devices and certificate requests', async () => {
    const kubectl = await kubectlFor(name);

    expect(await recall(kubectl)).toEqual(['prices']);
    expect(await kubectl(['get', 'nodes,csr', '--output=name'])).toBe('');
    expect((await guest.listJoinTokens(name)).items).toEqual([]);
  });

  it('gives no new token to a token Secret or to a webhook', async () => {
    const kubectl = await kubectlFor(name);
    const token = await kubectl([
      'get',
      'secret/legacy',
      '--output=jsonpath={.data.token}',
    ]);
    const webhook = 'validatingwebhookconfiguration/everything';

    expect(earlier.legacyToken.replace(/\\?\s/g, '')).toContain(atob(token));
    expect(await kubectl(['get', webhook, '--output=json'])).toContain(
      'edge-cluster:access',
    );
    await kubectl(['delete', webhook]);
    await waitForPhase(name, 'Ready');
  });

  it('names in the history who asked, the devices and the token Secrets', async () => {
    expect(await historyOf('RotationRequested')).toContain(
      "user:default/guest asked to rotate the cluster's keys",
    );
    expect((await historyOf('RotationRemovesDevices'))[0]).toMatch(/: till$/);
    expect((await historyOf('RotationLeftTokenSecrets'))[0]).toMatch(
      /: default\/legacy$/,
    );
    expect(await historyOf('RotationCompleted')).not.toEqual([]);
  });

  it('gives a GitOps tool a new token', async () => {
    expect(await stillWorking({ tool: await asGitOpsTool() })).toEqual([
      'tool',
    ]);
  });

  it('lets another replica connect with the new keys', async () => {
    expect(await listOnReplica()).not.toEqual([]);
  });

  it('admits a device under its old name, and keeps a retired one on its list', async () => {
    const { key } = await join('till');

    await kubectlWith(key)(READ_VERSION);
    expect(
      await hostKubectl([
        ...['get', `edgecluster/${name}`, `--namespace=${SYSTEM_NAMESPACE}`],
        '--output=jsonpath={.metadata.annotations.edgecluster\\.dev/revocations}',
      ]),
    ).toContain('"retired"');
    earlier = { ...earlier, secondKey: key };
  });

  it('is refused while the cluster sleeps, which brings no earlier key back', async () => {
    await admin.updateCluster(name, { sleeping: true });
    await waitForPhase(name, 'Sleeping');
    await expectRefusal('is asleep');

    await admin.updateCluster(name, { sleeping: false });
    await waitForPhase(name, 'Ready');

    expect(await stillWorking(earlier)).toEqual(['secondKey']);
  });

  it('keeps the first keys out of use if the rotated ones are lost, and mends that', async () => {
    const served = await secretData('server');
    await onHost('delete', 'secret/rotated-keys');
    await waitForReason(name, 'RotatedKeysLost');
    expect(await secretData('server')).toBe(served);

    const options = { acceptLoss: true, idempotencyKey: 'mend' };
    const started = await guest.rotateKeys(name, options);
    const repeated = await guest.rotateKeys(name, options);
    const refusals = [
      await request(
        'guest',
        'POST',
        `/clusters/${name}/rotate-keys?acceptLoss=true`,
      ),
      await request('guest', 'PATCH', `/clusters/${name}`, { sleeping: true }),
    ];
    await completed(started);

    expect(repeated.status.operation?.id).toBe(started.status.operation?.id);
    for (const { status, body } of refusals) {
      expect(status).toBe(409);
      expect(body.error.message).toContain('has a rotation under way');
    }
    expect(await stillWorking(earlier)).toEqual([]);
    expect(await recall(await kubectlFor(name))).toEqual(['prices']);
  });

  it('replaces keys that a clock has dated ahead', async () => {
    const ahead = '2099-01-01T00:00:00.000Z';
    await onHost(
      'patch',
      'secret/rotated-keys',
      `--patch={"stringData":{"rotated-at":"${ahead}"}}`,
    );
    await eventually(async () =>
      expect((await guest.getCluster(name)).status.keysRotatedAt).toBe(ahead),
    );
    const token = await (
      await kubectlFor(name)
    )(['create', 'token', 'default']);

    const { status } = await completed(await rotate());

    expect(status.keysRotatedAt).toBe('2099-01-01T00:00:00.001Z');
    expect(await accepts(await kubectlFor(name), token)).toBe(false);
  });

  it('reports a webhook that it cannot exempt, and writes no join token until it can', async () => {
    const before = await kubectlFor(name);
    const rule = {
      apiGroups: ['example.com'],
      operations: ['*'],
      resources: ['*'],
    };
    await createIn(before, deadWebhook('planted', rule));
    const { patch } = KubeClient.prototype;
    const fault = jest
      .spyOn(KubeClient.prototype, 'patch')
      .mockImplementation(function refuse(this: KubeClient, path, ...rest) {
        return path.endsWith('/planted')
          ? Promise.reject(new Error('it has changed again'))
          : patch.call(this, path, ...rest);
      });
    const refusal = expect.stringContaining('could not be changed: 1.');

    const { status } = await completed(await rotate());
    await expect(guest.createJoinToken(name, {})).rejects.toMatchObject({
      statusCode: 409,
      cause: { message: refusal },
    });
    await admin.updateCluster(
      name,
      { workers: { count: 1 } },
      { acceptLoss: true },
    );
    await eventually(async () =>
      expect((await guest.getCluster(name)).status.conditions).toContainEqual(
        expect.objectContaining({ type: 'WorkersReady', message: refusal }),
      ),
    );

    const kubectl = await kubectlFor(name);
    const tokens = (): Promise<string> =>
      kubectl([
        ...['get', 'secrets', '--namespace=kube-system', '--output=name'],
        '--field-selector=type=bootstrap.kubernetes.io/token',
      ]);
    expect(status.operation?.message).toEqual(refusal);
    expect(await tokens()).toBe('');
    fault.mockRestore();
    await eventually(async () => expect(await tokens()).not.toBe(''));
    expect(
      await kubectl([
        'get',
        'validatingwebhookconfiguration/planted',
        '--output=json',
      ]),
    ).toContain('edge-cluster:access');
  });

  it('marks the namespace, so that an earlier release leaves the cluster alone', async () => {
    expect(
      await hostKubectl([
        ...['get', `namespace/${namespace}`],
        '--output=jsonpath={.metadata.annotations.edgecluster\\.dev/layout-version}',
      ]),
    ).toBe('2');
  });

  it('is refused for a cluster that has lost its identity', async () => {
    await onHost('delete', 'secret/identity');
    await waitForReason(name, 'IdentityLost');

    await expectRefusal('since its identity Secret is gone');
  });
});
