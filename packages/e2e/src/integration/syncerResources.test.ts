import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../harness';
import { applyToHost } from './support/host';
import { claim, object, pod, service } from './support/syncerObjects';
import { CLUSTER_ID, POD_NAMESPACE, SyncerRig } from './support/SyncerRig';

const rig = new SyncerRig();
const { kubectl } = rig;
const soon = check => eventually(check, { timeoutMs: 30_000 });
const read = (...args) => kubectl.json(['get', ...args]);
const networking = (kind, id, spec, metadata) =>
  object('networking.k8s.io/v1', kind, id, { spec, metadata });

/** The names of the cluster's pods whose twins a selector on the host matches. */
async function selected(selector) {
  const { items } = JSON.parse(
    await rig.onHost('get', 'pods', `--selector=${selector}`, '-o=json'),
  );
  return items
    .map(({ metadata: { annotations } }) =>
      ['namespace', 'name']
        .map(part => annotations[`edgecluster.dev/source-${part}`])
        .join('/'),
    )
    .sort();
}

beforeAll(async () => {
  await rig.start();
  await kubectl(['create', 'namespace', 'other']);
  const ids = ['default/web', 'other/web'];
  const web = id => pod(id, {}, {}, { labels: { app: 'web' } });
  await soon(() => rig.apply(...ids.map(web)));
  await Promise.all(ids.map(id => rig.twin('pods', id)));
});
afterAll(() => rig.stop());

describe('a Service', () => {
  it("is born with its twin's address, and selects only in its own namespace", async () => {
    const created = await kubectl.json(['create', '-f-'], {
      input: service('other/web'),
    });
    const { spec } = await rig.twin('services', 'other/web');

    expect(created.spec.clusterIP).toBe(spec.clusterIP);
    const labels = Object.entries(spec.selector).map(each => each.join('='));
    expect(await selected(labels.join())).toEqual(['other/web']);
    await expect(
      kubectl(['create', '-f-'], { input: service('other/web') }),
    ).rejects.toThrow('already exists');
  });

  it('makes no twin in a dry run, and takes its twin with it', async () => {
    await kubectl(['create', '-f-', '--dry-run=server'], {
      input: service('tried'),
    });
    await rig.apply(service('brief'));
    await kubectl(['delete', 'service/brief']);

    await soon(async () =>
      expect(await rig.twins('services', 'brief')).toEqual([]),
    );
    expect(await rig.twins('services', 'tried')).toEqual([]);
  });

  it('that was made while the syncer was down gets the address later, and stays the same object', async () => {
    await rig.killSyncer();
    await rig.apply(service('late', { type: 'LoadBalancer' }));
    const before = await read('service/late');
    rig.startSyncer();
    const { spec } = await rig.twin('services', 'late');
    const { clusterIP } = spec;

    expect(spec.type).toBe('ClusterIP');
    await soon(async () =>
      expect(await read('service/late')).toMatchObject({
        metadata: { uid: before.metadata.uid },
        spec: { ...before.spec, clusterIP, clusterIPs: [clusterIP] },
        status: { loadBalancer: { ingress: [{ ip: clusterIP }] } },
      }),
    );
    expect((await read('service/late')).metadata.annotations).toEqual(
      before.metadata.annotations,
    );
  });
});

describe('a NetworkPolicy', () => {
  it('takes its pods out of the open policies, and opens no more than they do', async () => {
    const outside = { cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] };
    await applyToHost(
      networking('NetworkPolicy', `${POD_NAMESPACE}/open-egress`, {
        podSelector: {},
        egress: [{ to: [{ ipBlock: outside }] }],
      }),
    );
    const ports = [{ port: 443, protocol: 'TCP' }];
    const cidrs = ['10.1.0.0/16', '8.0.0.0/6'];
    await rig.apply(
      networking('NetworkPolicy', 'wide', {
        podSelector: {},
        policyTypes: ['Egress'],
        egress: [
          { ports },
          { to: cidrs.map(cidr => ({ ipBlock: { cidr } })) },
          { to: [{ namespaceSelector: {} }] },
        ],
      }),
    );

    await soon(async () => {
      const { egress } = (await rig.twin('networkpolicies', 'wide')).spec;
      expect(egress).toEqual([
        { to: [{ ipBlock: outside }], ports },
        { to: [{ ipBlock: { ...outside, cidr: '8.0.0.0/6' } }] },
        { to: [{ podSelector: expect.anything() }] },
      ]);
      expect(await selected('edgecluster.dev/egress-isolated')).toEqual([
        'default/web',
      ]);
    });
    await kubectl(['delete', 'networkpolicy/wide']);
    await soon(async () =>
      expect(await selected('edgecluster.dev/egress-isolated')).toEqual([]),
    );
  });
});

describe('an Ingress', () => {
  const backend = { service: { name: 'site', port: { name: 'http' } } };
  const paths = [
    { path: '/api(/|$)(.*)', pathType: 'ImplementationSpecific', backend },
  ];
  const ingress = (name, host, metadata) =>
    networking(
      'Ingress',
      name,
      { rules: [{ host, http: { paths } }] },
      metadata,
    );
  const verdict = (status, message) => ({
    parents: [
      {
        parentRef: { name: 'apps' },
        controllerName: 'example.com/gateway',
        conditions: [
          {
            type: 'Accepted',
            status,
            reason: 'Judged',
            message,
            lastTransitionTime: new Date().toISOString(),
          },
        ],
      },
    ],
  });

  it("gets a name of its cluster's, whatever it asks for, once the gateway accepts it", async () => {
    await rig.apply(
      service('site'),
      ingress('site', 'shop-ba9876543210.apps.test'),
    );
    const route = await rig.twin('httproutes', 'site');
    const [hostname] = route.spec.hostnames;

    expect(hostname).toMatch(
      new RegExp(`^site-\\w+-${CLUSTER_ID}\\.apps\\.test$`),
    );
    const { name } = (await rig.twin('services', 'site')).metadata;
    expect(route.spec.rules).toMatchObject([
      {
        matches: [{ path: { type: 'PathPrefix', value: '/api' } }],
        backendRefs: [{ name, port: 80 }],
      },
    ]);
    expect((await read('ingress/site')).status.loadBalancer).toEqual({});

    await rig.report('httproute', route, verdict('True', ''));
    await soon(async () =>
      expect((await read('ingress/site')).status.loadBalancer).toEqual({
        ingress: [{ hostname }],
      }),
    );
    expect((await read('ingress/site')).metadata.annotations).toMatchObject({
      'edgecluster.dev/served-generation': '1',
    });
    await rig.report('httproute', route, verdict('False', 'No listener.'));
    await soon(async () =>
      expect(await kubectl(['describe', 'ingress/site'])).toMatch(
        /Address: +\n[^]*NotServed .* No listener/,
      ),
    );
    await kubectl(['delete', 'ingress/site']);
    await soon(async () =>
      expect(await rig.twins('httproutes', 'site')).toEqual([]),
    );
  });

  it('is refused if an annotation is meant to guard it', async () => {
    const annotations = { 'nginx.ingress.kubernetes.io/auth-type': 'basic' };

    await expect(
      rig.apply(ingress('guarded', undefined, { annotations })),
    ).rejects.toThrow('would let everyone in');
  });
});

describe('a claim', () => {
  async function bound(name) {
    await rig.apply(claim(name));
    await kubectl([
      ...['wait', `pvc/${name}`, '--for=jsonpath={.status.phase}=Bound'],
    ]);
    return (await rig.twin('pvc', name)).metadata.uid;
  }

  it('that is deleted and made again gets a new volume', async () => {
    const first = await bound('reset');
    await kubectl(['delete', 'pvc/reset']);

    expect(await bound('reset')).not.toBe(first);
    await soon(async () => expect((await read('pv')).items).toHaveLength(1));
  });

  it('gets the former volume if that was retained', async () => {
    const first = await bound('kept');
    await kubectl([
      ...['patch', 'pv', (await read('pvc/kept')).spec.volumeName],
      '--patch={"spec":{"persistentVolumeReclaimPolicy":"Retain"}}',
    ]);
    await kubectl(['delete', 'pvc/kept']);

    expect(await bound('kept')).toBe(first);
    await kubectl(['delete', 'pvc/kept']);
    expect(await bound('kept')).toBe(first);
  });

  it('takes its data with it, even if its volume is deleted first while the syncer is down', async () => {
    const first = await bound('both');
    const { volumeName } = (await read('pvc/both')).spec;
    const saved = await read('pv', volumeName);
    await rig.killSyncer();
    await kubectl(['delete', `pv/${volumeName}`, 'pvc/both', '--wait=false']);
    await kubectl(['wait', '--for=delete', 'pvc/both']);
    rig.startSyncer();
    await kubectl(['wait', '--for=delete', `pv/${volumeName}`]);

    expect(await bound('both')).not.toBe(first);
    await expect(
      rig.apply({ ...saved, metadata: { name: volumeName } }),
    ).rejects.toThrow('only a claim can make a volume');
  });

  it('that the host will not grow says so, and can still be mounted', async () => {
    await bound('full');
    await rig.apply(
      claim('full', { resources: { requests: { storage: '2Gi' } } }),
    );
    await soon(async () =>
      expect(await kubectl(['describe', 'pvc/full'])).toMatch(
        /ProvisioningFailed .*resize/,
      ),
    );
    const volumes = [
      { name: 'data', persistentVolumeClaim: { claimName: 'full' } },
    ];
    await rig.apply(pod('user', { volumes }));

    expect((await rig.twin('pods', 'user')).spec.volumes[0]).toMatchObject({
      persistentVolumeClaim: {
        claimName: (await rig.twin('pvc', 'full')).metadata.name,
      },
    });
  });

  it('whose volume the host lacks gets an empty one, and says so', async () => {
    const first = await bound('moved');
    await rig.onHost(
      ...['delete', 'pvc', (await rig.twin('pvc', 'moved')).metadata.name],
      '--wait=false',
    );

    await soon(async () =>
      expect(await kubectl(['describe', 'pvc/moved'])).toContain(
        'VolumeStartedEmpty',
      ),
    );
    expect(await bound('moved')).not.toBe(first);
  });

  it('keeps its data while the cluster is unreachable, and when that comes back empty', async () => {
    const volume = await bound('data');
    const uids = kinds => rig.onHost('get', kinds, '-o=jsonpath={..uid}');
    const [claims, all] = await Promise.all(['pvc', 'pvc,pods,svc'].map(uids));

    await Promise.all([rig.tenant.stop(), rig.killSyncer()]);
    const logged = rig.log().length;
    rig.startSyncer();
    await soon(() =>
      expect(rig.log().slice(logged)).toContain('/pods: connect'),
    );
    // A pass over an empty cluster would take a few milliseconds.
    await sleep(1_000);
    expect(await uids('pvc,pods,svc')).toBe(all);

    await rig.startEmptyTenant();
    await rig.answers();
    await soon(async () => {
      const { metadata } = await rig.twin('pods', 'web');
      expect(metadata.deletionTimestamp).toBeDefined();
    });
    expect(await uids('pvc')).toBe(claims);
    expect(await bound('data')).toBe(volume);

    // This time the syncer sees each claim and volume vanish.
    await rig.tenant.stop();
    await rig.startEmptyTenant();
    await rig.answers();
    expect(await bound('data')).toBe(volume);
    expect(await rig.onHost('get', 'pvc')).not.toContain('Terminating');
    expect(await uids('pvc')).toBe(claims);
  });
});
