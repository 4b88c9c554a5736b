// Other tests rely on the sandbox to behave like a real host in these ways.
import { gateway, routedNamespaceLabels } from '@edge-cluster/sandbox';
import {
  eventually,
  fetchUrl,
  hostKubectl,
  uniqueName,
  workloadImage,
} from '../harness';
import { routeToWeb } from '../support/httpRoute';

const namespace = uniqueName('host');
const { route, url } = routeToWeb(namespace);

function kubectl(...args: string[]): Promise<string> {
  return hostKubectl([`--namespace=${namespace}`, ...args]);
}

async function apply(...items: object[]): Promise<void> {
  await hostKubectl([`--namespace=${namespace}`, 'apply', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
}

function pod(name: string, script: string, more: object = {}): object {
  const ports = [
    { name: 'http', containerPort: 8080 },
    { name: 'other', containerPort: 9090 },
  ];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { app: name } },
    spec: {
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 1,
      containers: [
        { name, image: workloadImage, command: ['sh', '-c', script], ports },
      ],
      ...more,
    },
  };
}

function policyFor(app: string, spec: object): object {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: app },
    spec: { podSelector: { matchLabels: { app } }, ...spec },
  };
}

function expectPage(): Promise<void> {
  return eventually(async () =>
    expect(await fetchUrl(url)).toEqual({ status: 200, body: 'hello\n' }),
  );
}

async function outputOf(name: string): Promise<string> {
  await kubectl(
    ...['wait', `pod/${name}`, '--timeout=100s'],
    '--for=jsonpath={.status.phase}=Succeeded',
  );
  return kubectl('logs', name);
}

describe('the sandbox host', () => {
  beforeAll(async () => {
    await hostKubectl(['create', 'namespace', namespace]);
    const serve = 'echo hello >/tmp/index.html; httpd -f -p 8080 -h /tmp';
    await eventually(() => apply(pod('web', serve), route));
    await kubectl('expose', 'pod/web', '--port=80', '--target-port=http');
  });

  afterAll(() => kubectl('delete', 'namespace', namespace, '--wait=false'));

  it("serves a route only once its namespace has the gateway's label", async () => {
    const accepted = (): Promise<string> =>
      kubectl(
        ...['get', 'httproute/web'],
        '--output=jsonpath={..conditions[?(@.type=="Accepted")].status}',
      );
    await eventually(async () => expect(await accepted()).toBe('False'));
    expect(await fetchUrl(url)).toMatchObject({ status: 404 });

    await apply({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: namespace, labels: routedNamespaceLabels },
    });

    await expectPage();
    expect(await accepted()).toBe('True');
  });

  it("filters a new pod's very first call", async () => {
    const address = await kubectl(
      ...['get', 'pod/web', '--output=jsonpath={.status.podIP}'],
    );
    const call = `timeout 3 wget -qO- ${address}:8080 2>/dev/null || echo dropped`;
    await apply(
      policyFor('closed', { policyTypes: ['Egress'] }),
      policyFor('named', { egress: [{ ports: [{ port: 'http' }] }] }),
    );

    await apply(pod('closed', call), pod('named', call));

    expect(await outputOf('closed')).toMatch(/dropped\n$/);
    expect(await outputOf('named')).toBe('hello\n');
  });

  it("judges the gateway's calls by policy, with ports given by name", async () => {
    const matchLabels = { 'kubernetes.io/metadata.name': gateway.namespace };
    const from = [{ namespaceSelector: { matchLabels } }];
    const open = (port: string): Promise<void> =>
      apply(policyFor('web', { ingress: [{ from, ports: [{ port }] }] }));

    await open('other');
    await eventually(() =>
      expect(fetchUrl(url, { timeoutMs: 2_000 })).rejects.toThrow('aborted'),
    );

    await open('http');
    await expectPage();
  });

  it('binds a claim of the class local-delayed only once a pod uses it', async () => {
    await apply({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data' },
      spec: {
        storageClassName: 'local-delayed',
        accessModes: ['ReadWriteOnce'],
        resources: { requests: { storage: '1Mi' } },
      },
    });
    await eventually(async () =>
      expect(await kubectl('events', '--for=pvc/data')).toContain(
        'WaitForFirstConsumer',
      ),
    );
    expect(await kubectl('get', 'pvc/data')).toContain('Pending');

    const persistentVolumeClaim = { claimName: 'data' };
    const volumes = [{ name: 'data', persistentVolumeClaim }];
    await apply(pod('user', 'echo ran', { volumes }));

    expect(await outputOf('user')).toBe('ran\n');
    expect(await kubectl('get', 'pvc/data')).toContain('Bound');
  });
});
