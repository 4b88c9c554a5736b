// The steps that build a cluster. The pods of a datastore are only reported as running. One cluster has a real API server.
import { X509Certificate } from 'node:crypto';
import { eventually, GUESTS, type Kubectl, kubectlWith } from '../harness';
import {
  clearAddresses,
  createCertificateAuthority,
  issueCertificate,
  Kinds,
  type Stored,
} from '../support/backendInternals';
import { deadWebhook } from '../support/deadWebhook';
import { FakeTunnel } from './support/FakeTunnel';
import { patiently, type RigCluster } from './support/RigCluster';
import { requestServingCertificate } from './support/servingRequests';
import {
  bootstrapTokenSecret,
  createJoinToken,
  listDeviceTokens,
  manifest,
  MEMBER,
  secretFiles,
  useStepRig,
  WORKER_NODE_LABEL,
} from './support/StepRig';

type Secret = { data: Record<string, string> };

const GREETING = { name: 'greeting', namespace: 'default' };
const COREDNS = { name: 'coredns', namespace: 'kube-system' };
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const WEBHOOKS =
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';

const inline = JSON.stringify({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: GREETING,
});
const rig = useStepRig(() => ({
  addons: {
    greeting: { manifests: [{ inline }] },
    broken: { manifests: [{ secret: 'absent' }] },
    dependent: { manifests: [{ inline }], dependsOn: ['broken'] },
  },
}));

function exited(message: string, exitCode = 1): object {
  const state = { running: null, terminated: { exitCode, message } };
  return {
    name: 'etcd',
    image: '',
    imageID: '',
    ready: false,
    restartCount: 3,
    state,
  };
}

const containing = (text: string) => expect.stringContaining(text);

describe('namespaceStep (NamespaceReady)', () => {
  let cluster: RigCluster;

  it('makes a namespace that names its cluster, with a quota and network policies', async () => {
    cluster = await rig.create({ sleeping: true });

    await cluster.until('NamespaceReady');

    const { namespace, object } = cluster;
    const made = await rig.admin.get(Kinds.Namespace, { name: namespace });
    expect(Object.values(made?.metadata.annotations ?? {})).toContain(
      object.metadata.uid,
    );
    expect(
      await rig.admin.list(Kinds.ResourceQuota, { namespace }),
    ).toHaveLength(1);
    expect(
      await rig.admin.list(Kinds.NetworkPolicy, { namespace }),
    ).not.toEqual([]);
  });

  it("keeps the policies while the host's nodes cannot be read, and asks to be run again", async () => {
    const nodes = jest
      .spyOn(rig.parts.objects, 'nodes')
      .mockRejectedValue(new Error('the host answers 500'));

    const { NamespaceReady } = await cluster
      .run()
      .finally(() => nodes.mockRestore());

    expect(NamespaceReady).toMatchObject({
      outcome: 'done',
      recheckInMs: 10_000,
    });
    expect(await cluster.get(Kinds.NetworkPolicy, 'default')).toBeDefined();
  });

  it('leaves alone a namespace that was not made for the cluster, and lets no later step into it', async () => {
    cluster = await rig.create();
    const { namespace } = cluster;
    await rig.admin.create(manifest(Kinds.Namespace, { name: namespace }));

    await cluster.until('NamespaceReady', {
      outcome: 'stalled',
      reason: 'ForeignNamespace',
    });

    expect(await rig.admin.list(Kinds.Secret, { namespace })).toEqual([]);
    expect(await rig.admin.list(Kinds.Service, { namespace })).toEqual([]);
  });
});

describe('identityStep (IdentityReady)', () => {
  let cluster: RigCluster;

  it('makes the keys once, in a Secret that cannot be edited', async () => {
    cluster = await rig.create({ sleeping: true });
    await cluster.until('IdentityReady');
    const secret = await cluster.get(Kinds.Secret, 'identity');

    await cluster.until('IdentityReady', {
      status: { identityHash: cluster.status.identityHash },
    });

    expect(secret).toMatchObject({ immutable: true });
    expect(await cluster.get(Kinds.Secret, 'identity')).toEqual(secret);
  });

  it('makes no new keys in place of lost ones', async () => {
    await cluster.remove(Kinds.Secret, 'identity');

    await cluster.until('IdentityReady', {
      outcome: 'stalled',
      reason: 'IdentityLost',
    });

    expect(await cluster.get(Kinds.Secret, 'identity')).toBeUndefined();
  });
});

describe('endpointStep (EndpointReady)', () => {
  let cluster: RigCluster;

  it('waits until the load balancer has an address', async () => {
    cluster = await rig.create({ sleeping: true });

    expect((await cluster.run()).EndpointReady).toMatchObject({
      outcome: 'waiting',
      reason: 'NoLoadBalancerAddress',
    });
    expect(cluster.status.endpoint).toBeUndefined();
  });

  it("gives the load balancer's address as the endpoint", async () => {
    await cluster.until('EndpointReady');

    const service = await cluster.get<{
      status: { loadBalancer: { ingress: Array<{ ip: string }> } };
    }>(Kinds.Service, 'api');
    expect(cluster.status.endpoint).toBe(
      `https://${service?.status.loadBalancer.ingress[0].ip}:7443`,
    );
  });
});

describe('hostRoomStep (HostHasRoom)', () => {
  let newcomer: RigCluster;
  let veteran: RigCluster;

  const veteranSays = (reason: string) =>
    veteran.setStatus({
      apiFirstUpAt: new Date().toISOString(),
      conditions: [
        {
          ...veteran.status.conditions[0],
          type: 'ServerReady',
          status: 'False',
          reason,
        },
      ],
    });

  beforeAll(async () => {
    newcomer = await rig.createWithPods();
    veteran = await rig.create({ sleeping: true });
    await veteran.run();
  });
  afterAll(() => veteranSays('Asleep'));

  it('stops the pods of a new cluster while a cluster that has served lacks room', async () => {
    await veteranSays('NoRoomToRestart');

    await newcomer.until('HostHasRoom', {
      outcome: 'waiting',
      reason: 'HostFull',
    });

    await eventually(async () => {
      expect((await newcomer.run()).DatastoreReady).toBeUndefined();
      expect(await newcomer.replicas('datastore')).toBe(0);
    });
    expect(await newcomer.replicas('server')).toBe(0);
  });

  it('lets the new cluster start once the room is no longer needed', async () => {
    await veteranSays('Done');

    await newcomer.until('HostHasRoom');

    expect(await newcomer.replicas('datastore')).toBe(1);
  });
});

describe('datastoreStep (DatastoreReady)', () => {
  let cluster: RigCluster;

  const admission = async () =>
    secretFiles(await cluster.get<Secret>(Kinds.Secret, 'datastore-admission'));
  const nobody = () => ({
    ETCD_INITIAL_CLUSTER_STATE: 'existing',
    ETCD_INITIAL_CLUSTER: expect.not.stringContaining('datastore-0='),
  });

  it('lets the first member found the datastore, but only until it has run', async () => {
    cluster = await rig.create();

    expect((await cluster.run()).DatastoreReady).toMatchObject({
      outcome: 'waiting',
    });
    expect(await admission()).toEqual({
      ETCD_INITIAL_CLUSTER_STATE: 'new',
      ETCD_INITIAL_CLUSTER: containing('datastore-0='),
    });

    await cluster.until('DatastoreReady', {
      outcome: 'done',
      status: { datastore: { members: 1, ready: 1 } },
    });
    expect(await admission()).toEqual(nobody());
  });

  it('stalls when the only member has lost its data, and starts no server', async () => {
    await cluster.setPodStatus('datastore-0', {
      conditions: [{ type: 'Ready', status: 'False' }],
      containerStatuses: [exited("couldn't find local name")],
    });

    await cluster.until('DatastoreReady', {
      outcome: 'stalled',
      reason: 'DataLost',
      usable: false,
    });

    expect(cluster.results.ServerReady).toBeUndefined();
    expect(await admission()).toEqual(nobody());
  });

  it('founds no second datastore when the admission Secret is lost too', async () => {
    await cluster.remove(Kinds.Secret, 'datastore-admission');

    await eventually(async () => {
      await cluster.run();
      expect(await admission()).not.toEqual({});
    });

    expect(await admission()).toEqual(nobody());
  });

  it('founds no second datastore when the status has lost its count of members', async () => {
    await cluster.setStatus({ datastore: undefined });

    await cluster.until('DatastoreReady', { reason: 'DataLost' });

    expect(await admission()).toEqual(nobody());
  });
});

// These tests tell one story, in order.
describe('a cluster with an API server', () => {
  let cluster: RigCluster;

  const tokenIds = async () =>
    (await listDeviceTokens(cluster.tenant)).map(({ token }) => token.id);

  async function issueToken(id: string, ref: string): Promise<void> {
    const token = {
      id,
      secret: id.padEnd(16, '0'),
      expiresAt: new Date(Date.now() + 3_600_000),
    };
    const secret = bootstrapTokenSecret(token, 'system:bootstrappers:test', '');
    await createJoinToken(cluster.tenant, secret, {
      ref,
      memberships: [GUESTS],
    });
  }

  /** Has the cluster refuse to create this resource while `work` runs. */
  async function refusing(
    apiGroup: string,
    resource: string,
    work: () => Promise<void>,
  ): Promise<void> {
    const body = deadWebhook('dead', {
      apiGroups: [apiGroup],
      operations: ['CREATE'],
      resources: [resource],
    });
    await cluster.tenant.text({ method: 'POST', path: WEBHOOKS, body });
    try {
      await work();
    } finally {
      await cluster.tenant.text({ method: 'DELETE', path: `${WEBHOOKS}/dead` });
    }
  }

  describe('serverStep (ServerReady)', () => {
    it('is not done while the pod is ready but its API does not answer', async () => {
      cluster = await rig.createWithPods();
      await cluster.setPodStatus('server-0', READY);

      await cluster.until('ServerReady', {
        outcome: 'waiting',
        reason: 'ApiUnreachable',
      });

      expect(cluster.results.Bootstrapped).toBeUndefined();
      expect(cluster.status.apiFirstUpAt).toBeUndefined();
    });

    it('gives the later steps a client once the API answers', async () => {
      rig.runner.withoutControllers = true;
      cluster.allowServers();

      await cluster.until('ServerReady', {
        outcome: 'done',
        outputs: { serving: [0], serversLag: false },
        status: {
          servers: { desired: 1, ready: 1 },
          version: cluster.object.spec.version,
        },
      });

      expect(await cluster.tenant.text({ path: '/readyz' })).toBe('ok');
    });
  });

  describe('bootstrapStep (Bootstrapped)', () => {
    it("applies the distribution's objects", async () => {
      await cluster.until('Bootstrapped');

      expect(await cluster.tenant.get(Kinds.Deployment, COREDNS)).toBeDefined();
    });

    it('names the part that the cluster refuses, and applies it once it can', async () => {
      await refusing('apps', 'deployments', () =>
        eventually(async () => {
          await cluster.tenant.delete(Kinds.Deployment, COREDNS);
          cluster.runtime.invalidate('DnsApplied');
          expect((await cluster.run()).Bootstrapped).toMatchObject({
            outcome: 'waiting',
            reason: 'Error',
            conditions: {
              DnsApplied: { message: containing('dead.example.com') },
              KubeProxyApplied: undefined,
            },
          });
        }),
      );

      await cluster.until('Bootstrapped');
      expect(await cluster.tenant.get(Kinds.Deployment, COREDNS)).toBeDefined();
    });
  });

  describe('accessStep (AccessEnforced)', () => {
    it('revokes the join token of a user who has lost access, and no other', async () => {
      await issueToken('member', MEMBER);
      await issueToken('leaver', 'user:default/leaver');
      await cluster.annotate('sweep-requested', 1);

      await cluster.until('AccessEnforced');

      expect(await tokenIds()).toEqual(['member']);
    });

    it('revokes although a dead webhook is in the cluster, and names the webhook', async () => {
      await issueToken('second', 'user:default/leaver');

      await refusing('', 'secrets', async () => {
        await cluster.annotate('sweep-requested', 2);
        await cluster.until('AccessEnforced', {
          outcome: 'done',
          conditions: {
            WebhooksAnswer: {
              reason: 'WebhookDown',
              message: containing('dead.example.com'),
            },
          },
        });
      });

      expect(await tokenIds()).toEqual(['member']);
    });
  });

  describe('addonsStep (AddonsReady)', () => {
    it('installs an add-on', async () => {
      await cluster.setSpec({ addons: [{ name: 'greeting' }] });

      await cluster.until('AddonsReady', {
        outcome: 'done',
        status: {
          addons: [{ name: 'greeting', phase: 'Installed', running: true }],
        },
      });

      expect(await cluster.tenant.get(Kinds.ConfigMap, GREETING)).toBeDefined();
    });

    it('removes an add-on that has left the spec', async () => {
      await cluster.setSpec({ addons: [] });

      await cluster.until('AddonsReady', {
        outcome: 'done',
        status: { addons: undefined },
      });

      expect(
        await cluster.tenant.get(Kinds.ConfigMap, GREETING),
      ).toBeUndefined();
    });

    it('gives the cause of a failure, and holds back the add-on that depends on it', async () => {
      await cluster.setSpec({ addons: [{ name: 'dependent' }] });

      await cluster.until('AddonsReady', {
        reason: 'AddonFailed',
        message: containing('has no Secret'),
        status: {
          addons: [
            { name: 'broken', phase: 'Failed' },
            { name: 'dependent', phase: 'Pending' },
          ],
        },
      });

      expect(
        await cluster.tenant.get(Kinds.ConfigMap, GREETING),
      ).toBeUndefined();
      await cluster.setSpec({ addons: [] });
    });
  });

  describe('controllersStep (ControllersReady), with no controller manager', () => {
    it('waits, although the API answers', async () => {
      expect(await cluster.run()).toMatchObject({
        ServerReady: { outcome: 'done' },
        ControllersReady: { outcome: 'waiting', reason: 'ControllersStarting' },
      });
    });
  });

  describe('sleepStep (PodsStopped)', () => {
    it('keeps the datastore for as long as a server has not stopped', async () => {
      await cluster.patch(Kinds.Pod, 'server-0', {
        metadata: { finalizers: ['example.com/hold'] },
      });
      await cluster.setSpec({ sleeping: true });

      await cluster.until('PodsStopped', {
        reason: 'FallingAsleep',
        message: containing('server-0'),
      });
      await cluster.run();

      expect(await cluster.replicas('server')).toBe(0);
      expect(await cluster.replicas('datastore')).toBe(1);
    });

    it('stops every pod, keeps the volume, and closes the gate', async () => {
      await cluster.patch(Kinds.Pod, 'server-0', {
        metadata: { finalizers: null },
      });

      await cluster.until('PodsStopped');

      expect(
        await rig.admin.list(Kinds.Pod, { namespace: cluster.namespace }),
      ).toEqual([]);
      expect(
        await cluster.get(Kinds.PersistentVolumeClaim, 'data-datastore-0'),
      ).toBeDefined();
      expect(cluster.status).toMatchObject({
        phase: 'Sleeping',
        isGated: true,
        servers: { ready: 0 },
        datastore: { ready: 0 },
      });
    });
  });

  describe('serverStep (ServerReady), after a sleep', () => {
    it('carries out revocations before it opens the gate', async () => {
      rig.runner.withoutControllers = false;
      await cluster.annotate('revocations', {
        nodes: [],
        credentials: [{ key: 'a', id: 'member' }],
      });
      await cluster.setSpec({ sleeping: false });

      await patiently(async () => {
        await cluster.run();
        expect(cluster.status.isGated).toBeUndefined();
      });

      expect(await cluster.isClosed()).toBe(true);
      const address = cluster.status.address as { host: string; port: number };
      const { host, tenants } = rig.parts;
      const { client } = await tenants.get({
        host,
        address,
        namespace: cluster.namespace,
        ownerUid: cluster.object.metadata.uid,
      });
      expect(await listDeviceTokens(client)).toEqual([]);
      await cluster.until('ServerReady');
      expect(await cluster.isClosed()).toBe(false);
    });
  });

  describe('controllersStep (ControllersReady)', () => {
    it('is done once the controllers have acted on its probe, which it removes', async () => {
      await cluster.until('ControllersReady');

      expect(cluster.status.probed?.controllers).toBeDefined();
      expect(
        await cluster.tenant.get(Kinds.ClusterRole, {
          name: 'edge-cluster:controller-probe',
        }),
      ).toBeUndefined();
    });
  });

  describe('workersStep (WorkersReady)', () => {
    it('starts a worker with a join token, and waits for its Node', async () => {
      await cluster.setSpec({ workers: { count: 1 } });

      await cluster.until('WorkersReady', {
        reason: 'NodeJoining',
        status: { workers: { desired: 1, ready: 0 } },
      });

      expect(await cluster.replicas('worker')).toBe(1);
      expect(await cluster.get(Kinds.Secret, 'worker-join')).toBeDefined();
    });

    it('gives the cause why the Node is not Ready', async () => {
      const address = '127.0.0.2';
      await cluster.setPodStatus('worker-0', {
        podIP: address,
        podIPs: [{ ip: address }],
      });
      const status = {
        addresses: [{ type: 'InternalIP', address }],
        conditions: [
          { type: 'Ready', status: 'False', message: 'the disk is full' },
        ],
      };
      const labels = { [WORKER_NODE_LABEL]: 'true' };
      await cluster.tenant.create(
        manifest(Kinds.Node, { name: 'worker-0', labels }, { status }),
      );

      await cluster.until('WorkersReady', {
        reason: 'NodeNotReady',
        message: containing('the disk is full'),
      });
    });

    it('is done once the Node is Ready', async () => {
      await cluster.tenant.patch('/api/v1/nodes/worker-0/status', {
        status: READY,
      });

      await cluster.until('WorkersReady', {
        outcome: 'done',
        status: { workers: { desired: 1, ready: 1 } },
      });
    });
  });

  describe("clearing a k3s worker's former address", () => {
    const KEY = 'k3s.io/internal-ip';
    const [FORMER, NEW] = ['127.0.0.3', '127.0.0.4'];

    it.each([
      ['removes it from the annotation too', FORMER, undefined],
      ['removes a dual-stack annotation', `${FORMER},fd00::3`, undefined],
      ['keeps the address that the new agent has announced', NEW, NEW],
    ])('%s', async (_what, announced, kept) => {
      const { tenant } = cluster;
      const name = 'moved';
      const node = await tenant.create<Stored<object>>(
        manifest(
          Kinds.Node,
          { name, annotations: { [KEY]: announced } },
          { status: { addresses: [{ type: 'InternalIP', address: FORMER }] } },
        ),
      );
      const read = async () =>
        (await tenant.get<typeof node>(Kinds.Node, { name })) ?? node;

      // The cluster's controllers also write to a new Node, which makes a copy stale.
      await eventually(async () => clearAddresses(tenant, await read(), KEY));

      const cleared = await read();
      await tenant.delete(Kinds.Node, { name });
      expect(cleared).not.toHaveProperty('status.addresses');
      expect(cleared.metadata.annotations?.[KEY]).toBe(kept);
    });
  });

  describe('tunnelStep (TunnelReady)', () => {
    const tunnel = new FakeTunnel();
    let kubectl: Kubectl;

    const identity = () => cluster.results.IdentityReady.outputs?.identity;

    /** The step's answer to a request of the node's kubelet. */
    async function answerTo(node: string, names: string) {
      const request = await requestServingCertificate(kubectl, node, names);
      return eventually(async () => {
        await cluster.run();
        const answer = await request.read();
        expect(answer.verdict).not.toBe('');
        return { ...answer, key: request.key };
      });
    }

    beforeAll(async () => {
      const { clientCa, serverCa } = identity()!;
      const { cert, key } = await issueCertificate({
        ca: clientCa,
        commonName: 'tester',
        organization: 'system:masters',
      });
      const user = {
        'client-certificate-data': btoa(cert),
        'client-key-data': btoa(key),
      };
      const server = {
        server: cluster.status.endpoint,
        'certificate-authority-data': btoa(serverCa.cert),
      };
      kubectl = kubectlWith(
        JSON.stringify({
          clusters: [{ name: 'it', cluster: server }],
          users: [{ name: 'it', user }],
          contexts: [{ name: 'it', context: { cluster: 'it', user: 'it' } }],
          'current-context': 'it',
        }),
      );
      await tunnel.listen(
        String(rig.runner.tunnelSockets.get(cluster.namespace)),
      );
    });

    it("signs a node's request for its own name with the client CA, for serving only", async () => {
      const { verdict, cert } = await answerTo(
        'till',
        'DNS:till,IP:192.168.1.10,IP:fd00::a',
      );

      const signed = new X509Certificate(cert);
      expect(verdict).toBe('Approved');
      expect(signed.subjectAltName).toBe(
        'DNS:till, IP Address:192.168.1.10, IP Address:FD00:0:0:0:0:0:0:A',
      );
      expect(signed.keyUsage).toEqual(['1.3.6.1.5.5.7.3.1']);
      expect(
        signed.verify(new X509Certificate(identity()!.clientCa.cert).publicKey),
      ).toBe(true);
    });

    it('renews it', async () => {
      expect((await answerTo('till', 'DNS:till')).verdict).toBe('Approved');
    });

    it.each([
      ["another node's name", 'till', 'DNS:worker-0'],
      ['a second name', 'till', 'DNS:till,DNS:worker-0'],
      ['addresses alone', 'till', 'IP:192.168.1.10'],
      ['a wildcard', '*.shop', 'DNS:*.shop'],
      ["another node's name in capitals", 'WORKER-0', 'DNS:WORKER-0'],
    ])('denies a request for %s', async (_what, node, names) => {
      expect(await answerTo(node, names)).toMatchObject({
        verdict: 'Denied',
        cert: '',
      });
    });

    it('leaves the request of a user who is no node unanswered', async () => {
      const request = await requestServingCertificate(
        kubectl,
        'till',
        'DNS:till',
        { asker: [] },
      );

      await answerTo('other', 'DNS:other');

      expect(await request.read()).toEqual({ verdict: '', cert: '' });
    });

    it("waits for the worker's agent", async () => {
      await cluster.until('TunnelReady', {
        reason: 'TunnelOpening',
        message: containing('konnectivity-agent does not run there yet'),
      });
    });

    it('refuses a kubelet whose certificate is from another CA', async () => {
      const ca = await createCertificateAuthority('worker-0-ca');
      tunnel.keyPair = await issueCertificate({
        ca,
        commonName: 'worker-0',
        hosts: ['worker-0'],
      });
      await cluster.tenant.patch('/api/v1/nodes/worker-0/status', {
        status: {
          addresses: [
            { type: 'InternalIP', address: '127.0.0.2' },
            { type: 'Hostname', address: 'worker-0' },
          ],
        },
      });
      const labels = { 'k8s-app': 'konnectivity-agent' };
      const spec = {
        nodeName: 'worker-0',
        containers: [{ name: 'agent', image: 'agent' }],
      };
      // The DaemonSet would adopt and delete this pod, unless something else controls it.
      const { metadata } = (await cluster.tenant.get(Kinds.Node, {
        name: 'worker-0',
      }))!;
      const ownerReferences = [
        {
          apiVersion: 'v1',
          kind: 'Node',
          name: 'worker-0',
          uid: metadata.uid,
          controller: true,
        },
      ];
      await kubectl(['create', '--validate=false', '--filename=-'], {
        input: {
          apiVersion: 'v1',
          kind: 'Pod',
          metadata: {
            name: 'agent',
            namespace: 'kube-system',
            labels,
            ownerReferences,
          },
          spec,
        },
      });
      await cluster.tenant.patch(
        '/api/v1/namespaces/kube-system/pods/agent/status',
        { status: READY },
      );

      await cluster.until('TunnelReady', {
        message: containing('certificate signed by unknown authority'),
      });
    });

    it("refuses a kubelet with another node's certificate", async () => {
      tunnel.keyPair = await answerTo('till', 'DNS:till,IP:127.0.0.2');

      await cluster.until('TunnelReady', {
        message: containing('certificate is valid for till, not worker-0'),
      });
    });

    it("is done once the API server has read a log from the worker's kubelet, by name", async () => {
      tunnel.keyPair = await answerTo('worker-0', 'DNS:worker-0');

      await cluster.until('TunnelReady');

      expect(await kubectl(['logs', 'agent', '--namespace=kube-system'])).toBe(
        'hello from worker-0:10250',
      );
    });
  });

  describe('systemPodsStep (SystemPodsReady)', () => {
    const PROBE = { name: 'edge-cluster-dns-probe', namespace: 'kube-system' };
    const setStatus = (pod: string, status: object) =>
      cluster.tenant.patch(
        `/api/v1/namespaces/kube-system/pods/${pod}/status`,
        { status },
      );

    it('waits for DNS once a node takes pods', async () => {
      await cluster.until('SystemPodsReady', {
        reason: 'SystemPodStarting',
        message: containing('kube-system/coredns'),
      });
    });

    it('waits for a lookup although the system pods are ready', async () => {
      await eventually(async () => {
        const pods = await cluster.tenant.list<Stored<object>>(Kinds.Pod, {
          namespace: 'kube-system',
        });
        await Promise.all(
          pods.map(({ metadata }) => setStatus(metadata.name, READY)),
        );
        expect((await cluster.run()).SystemPodsReady).toMatchObject({
          reason: 'DnsStarting',
        });
      });
    });

    it('is done once its probe has resolved a name, and removes the probe', async () => {
      await setStatus(PROBE.name, {
        containerStatuses: [{ ...exited('', 0), name: 'lookup' }],
      });

      await cluster.until('SystemPodsReady');

      expect(await cluster.tenant.get(Kinds.Service, PROBE)).toBeUndefined();
      expect(cluster.status.phase).toBe('Ready');
    });
  });

  describe('failOverStep (PodsFailedOver)', () => {
    const UNREACHABLE = 'node.kubernetes.io/unreachable';
    const ownLimit = [
      {
        key: UNREACHABLE,
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: 3_600,
      },
    ];
    const owners: Record<string, string> = {};
    const addOwner = async (namespace: string) => {
      const labels = { app: 'owner' };
      const template = {
        metadata: { labels },
        spec: { containers: [{ name: 'main', image: 'any' }] },
      };
      const { metadata } = await cluster.tenant.create<Stored<object>>(
        manifest(
          Kinds.ReplicaSet,
          { name: 'owner', namespace },
          {
            spec: { replicas: 0, selector: { matchLabels: labels }, template },
          },
        ),
      );
      owners[namespace] = metadata.uid;
    };
    const addPod = (
      name: string,
      nodeName: string,
      { namespace = 'default', tolerations = [] as object[] } = {},
    ) =>
      cluster.tenant.create(
        manifest(
          Kinds.Pod,
          {
            name,
            namespace,
            labels: { 'fail-over': 'test' },
            ownerReferences: [
              {
                apiVersion: 'apps/v1',
                kind: 'ReplicaSet',
                name: 'owner',
                uid: owners[namespace],
              },
            ],
          },
          {
            spec: {
              nodeName,
              tolerations,
              containers: [{ name: 'main', image: 'any' }],
            },
          },
        ),
      );
    const addNode = (name: string, status: object) =>
      cluster.tenant.create(manifest(Kinds.Node, { name }, { status }));
    const lose = async (name: string, minutesAgo: number) => {
      const timeAdded = new Date(
        Date.now() - minutesAgo * 60_000,
      ).toISOString();
      await cluster.tenant.patch(`/api/v1/nodes/${name}/status`, {
        status: { conditions: [{ type: 'Ready', status: 'Unknown' }] },
      });
      await cluster.tenant.patch(`/api/v1/nodes/${name}`, {
        spec: {
          taints: [{ key: UNREACHABLE, effect: 'NoExecute', timeAdded }],
        },
      });
    };

    it("moves a lost worker's pods and a lost device's system pods after five minutes, and no other pod", async () => {
      const dns = { namespace: 'kube-system' };
      await Promise.all(['default', 'kube-system'].map(addOwner));
      await Promise.all(
        ['up', 'lost', 'just-lost'].map(name => addNode(name, READY)),
      );
      await addPod('on-worker', 'worker-0');
      await addPod('with-own-limit', 'worker-0', { tolerations: ownLimit });
      await addPod('on-device', 'lost');
      await addPod('dns-on-lost', 'lost', dns);
      await addPod('dns-on-just-lost', 'just-lost', dns);
      await addPod('dns-on-up', 'up', dns);
      await Promise.all([
        lose('worker-0', 6),
        lose('lost', 6),
        lose('just-lost', 1),
      ]);
      await cluster.setStatus({ devices: { total: 3, ready: 1, offline: 0 } });

      await cluster.until('PodsFailedOver', { recheckInMs: 30_000 });

      const pods = await cluster.tenant.list<Stored<object>>(Kinds.Pod, {
        labelSelector: 'fail-over',
      });
      expect(
        pods
          .filter(({ metadata }) => !metadata.deletionTimestamp)
          .map(({ metadata }) => metadata.name),
      ).toEqual([
        'on-device',
        'with-own-limit',
        'dns-on-just-lost',
        'dns-on-up',
      ]);
    });
  });
});
