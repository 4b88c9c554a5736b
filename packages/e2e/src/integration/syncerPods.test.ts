import { request } from 'node:https';
import { join } from 'node:path';
import { issue, readPair } from '@edge-cluster/sandbox';
import { eventually, hostKubectl } from '../harness';
import { applyToHost } from './support/host';
import {
  claim,
  deployment,
  object,
  pod,
  podSpec,
  RUNNING,
  service,
} from './support/syncerObjects';
import { POD_NAMESPACE, SyncerRig } from './support/SyncerRig';

const rig = new SyncerRig();
const { kubectl } = rig;
const soon = check => eventually(check, { timeoutMs: 30_000 });
const read = (...args) => kubectl.json(['get', ...args]);
const base64 = text => Buffer.from(text).toString('base64');
const removeTwin = twin =>
  rig.onHost('delete', 'pod', twin.metadata.name, '--force');

async function running(name) {
  const twin = await rig.twin('pods', name);
  await rig.report('pod', twin, RUNNING);
  await kubectl(['wait', '--for=condition=Ready', `pod/${name}`]);
  return twin;
}

beforeAll(() => rig.start());
afterAll(() => rig.stop());

describe('a pod', () => {
  it("is bound to the one node, and has its twin's status", async () => {
    await rig.apply(pod('web'));
    await running('web');

    expect(await read('pod/web')).toMatchObject({
      spec: { nodeName: 'shared' },
      status: { phase: 'Running', podIP: RUNNING.podIP },
    });
    expect(await kubectl(['get', 'nodes'])).toMatch(/shared +Ready/);
  });

  it("brings none of its own names, labels or annotations to the host's", async () => {
    const name = `9.${'long'.repeat(62)}`;
    await rig.apply(
      pod(
        name,
        {
          nodeSelector: { 'kubernetes.io/hostname': 'control-plane' },
          tolerations: [{ operator: 'Exists' }],
          volumes: [{ name: 'keys', secret: { secretName: 'identity' } }],
        },
        { resources: { requests: { memory: '1Gi' } } },
        {
          labels: { 'app.kubernetes.io/managed-by': 'edge-cluster' },
          annotations: { 'k8s.v1.cni.cncf.io/networks': 'storage' },
        },
      ),
    );
    const { metadata, spec } = await rig.twin('pods', name);

    const keys = Object.keys({ ...metadata.labels, ...metadata.annotations });
    expect(keys.filter(key => !/edgecluster\.dev\//.test(key))).toEqual([]);
    expect(spec.nodeSelector).toBeUndefined();
    expect(spec.tolerations.map(({ key }) => key)).toEqual([
      'previews',
      'node.kubernetes.io/not-ready',
      'node.kubernetes.io/unreachable',
    ]);
    expect(spec.volumes[0].secret.secretName).toMatch(/^identity-x\w{20}$/);
    expect(spec.containers[0]).toMatchObject({
      resources: { limits: { memory: '1Gi' } },
      securityContext: { capabilities: { drop: ['NET_RAW'] } },
    });
    expect(spec.automountServiceAccountToken).toBe(false);
  });

  it('passes on a new image, and labels that come and go', async () => {
    await rig.apply(pod('edited', {}, {}, { labels: { old: 'before' } }));
    const { metadata } = await rig.twin('pods', 'edited');
    await rig.apply(
      pod(
        'edited',
        {},
        { image: 'app.invalid/v2' },
        { labels: { a: 'after' } },
      ),
    );

    await soon(async () => {
      const twin = await rig.twin('pods', 'edited');
      expect(twin.metadata.uid).toBe(metadata.uid);
      expect(twin.spec.containers[0].image).toBe('app.invalid/v2');
      expect(Object.values(twin.metadata.labels).sort()).toEqual([
        'after',
        'default',
        'true',
      ]);
    });
  });

  it('has a token for its cluster alone, which is renewed and ends with it', async () => {
    await rig.apply(pod('caller'));
    const secret = await rig.twin('secrets', 'caller');
    const tokenIn = ({ data }) =>
      Buffer.from(Object.values(data)[0], 'base64').toString();
    const review = (ask, token) =>
      ask.json(['create', '--filename=-'], {
        input: object('authentication.k8s.io/v1', 'TokenReview', 'review', {
          spec: { token },
        }),
      });

    expect((await review(kubectl, tokenIn(secret))).status.user).toMatchObject({
      username: 'system:serviceaccount:default:default',
      extra: { 'authentication.kubernetes.io/pod-name': ['caller'] },
    });
    expect(
      (await review(hostKubectl, tokenIn(secret))).status.authenticated,
    ).toBeFalsy();
    const renewAt = 'edgecluster.dev/renew-at';
    const lifeLeft =
      Date.parse(secret.metadata.annotations[renewAt]) - Date.now();
    expect(lifeLeft / 60_000).toBeCloseTo(30, -1);

    const inASecond = new Date(Date.now() + 1_000).toISOString();
    await rig.onHost(
      ...['annotate', 'secret', secret.metadata.name, '--overwrite'],
      `${renewAt}=${inASecond}`,
    );
    await soon(async () =>
      expect(tokenIn(await rig.twin('secrets', 'caller'))).not.toBe(
        tokenIn(secret),
      ),
    );

    await kubectl(['delete', 'pod/caller', '--wait=false']);
    await removeTwin(await rig.twin('pods', 'caller'));
    await soon(async () =>
      expect(await rig.twins('secrets', 'caller')).toEqual([]),
    );
  });

  it('has copies of only the Secrets that it uses, for as long as it does', async () => {
    const secret = (name, value, more) =>
      object('v1', 'Secret', name, { data: { key: base64(value) }, ...more });
    await rig.apply(
      secret('unused', 'a'),
      secret('used', 'a'),
      secret('account', 'a', {
        type: 'kubernetes.io/service-account-token',
        metadata: {
          annotations: { 'kubernetes.io/service-account.name': 'default' },
        },
      }),
      pod(
        'reader',
        {},
        { envFrom: ['used', 'account'].map(name => ({ secretRef: { name } })) },
      ),
    );
    const twin = await rig.twin('pods', 'reader');
    await rig.apply(secret('used', 'b'));

    await soon(async () =>
      expect((await rig.twin('secrets', 'used')).data.key).toBe(base64('b')),
    );
    expect((await rig.twin('secrets', 'account')).type).toBe('Opaque');
    expect(await rig.twins('secrets', 'unused')).toEqual([]);

    await kubectl(['delete', 'pod/reader', '--wait=false']);
    await removeTwin(twin);
    await soon(async () =>
      expect(await rig.twins('secrets', 'used')).toEqual([]),
    );
  });

  it("shows the host's Events under its own names, without the routine ones", async () => {
    await rig.apply(pod('unlucky'));
    const { name, uid } = (await rig.twin('pods', 'unlucky')).metadata;
    const events = [
      ['Normal', 'Pulled', 'Container image "a" already present on machine'],
      ['Normal', 'Created', 'Container created'],
      ['Normal', 'Pulled', 'Successfully pulled image "b"'],
      ['Warning', 'Failed', `No image for ${name} in ${POD_NAMESPACE}`],
    ];
    for (const [index, [type, reason, message]] of events.entries()) {
      await applyToHost(
        object('v1', 'Event', `${POD_NAMESPACE}/pull-${index}`, {
          involvedObject: { kind: 'Pod', namespace: POD_NAMESPACE, name, uid },
          ...{ type, reason, message },
        }),
      );
    }

    await soon(async () =>
      expect(await kubectl(['describe', 'pod/unlucky'])).toMatch(
        /Warning +Failed .* No image for unlucky in default/,
      ),
    );
    expect(
      await kubectl([
        ...['get', 'events', '--output=jsonpath={..message}'],
        '--field-selector=involvedObject.name=unlucky,type=Normal',
      ]),
    ).toBe('Successfully pulled image "b"');
  });

  it('waits with the cause while the quota is full, and then starts', async () => {
    await rig.onHost('create', 'quota', 'full', '--hard=pods=0');
    await rig.onHost('wait', 'quota/full', '--for=jsonpath={.status.used}');
    await rig.apply(pod('queued'));

    await soon(async () =>
      expect(await kubectl(['describe', 'pod/queued'])).toMatch(
        /FailedScheduling .*"queued" is forbidden: exceeded quota/,
      ),
    );
    expect((await read('pod/queued')).status.conditions).toMatchObject([
      { type: 'PodScheduled', status: 'False', reason: 'Unschedulable' },
    ]);
    await soon(async () =>
      expect(await rig.twins('secrets', 'queued')).toEqual([]),
    );
    await rig.onHost('delete', 'quota/full');
    await running('queued');
    expect(await rig.twins('secrets', 'queued')).toHaveLength(1);
  });

  it("leaves the quota's last place to a DNS pod", async () => {
    const { items } = JSON.parse(await rig.onHost('get', 'pods', '-o=json'));
    await rig.onHost('create', 'quota', 'full', `--hard=pods=${items.length}`);
    await rig.onHost('wait', 'quota/full', '--for=jsonpath={.status.used}');
    const labels = { 'k8s-app': 'kube-dns' };
    await rig.apply(pod('greedy'), pod('kube-system/dns', {}, {}, { labels }));
    await soon(async () =>
      expect(await kubectl(['describe', 'pod/greedy'])).toContain('goes first'),
    );
    await rig.onHost(
      ...['patch', 'quota/full'],
      `--patch={"spec":{"hard":{"pods":${items.length + 1}}}}`,
    );

    await rig.twin('pods', 'kube-system/dns');
    expect(await rig.twins('pods', 'greedy')).toEqual([]);
    await rig.onHost('delete', 'quota/full');
    await rig.twin('pods', 'greedy');
  });

  it('stays until its twin has stopped, which gets its grace period', async () => {
    await rig.apply(pod('leaving'));
    await running('leaving');
    await kubectl([
      'delete',
      'pod/leaving',
      '--grace-period=7',
      '--wait=false',
    ]);

    const twin = await soon(async () => {
      const found = await rig.twin('pods', 'leaving');
      expect(found.metadata.deletionGracePeriodSeconds).toBe(7);
      return found;
    });
    expect(await kubectl(['get', 'pod/leaving'])).toContain('Terminating');
    await removeTwin(twin);
    await kubectl(['wait', '--for=delete', 'pod/leaving']);
  });
});

describe('when a twin is deleted on the host', () => {
  it("a Deployment's pod is replaced before the twin has stopped", async () => {
    await rig.apply(deployment('shop'));
    const names = async () =>
      (await read('pods', '-l=app=shop')).items.map(each => each.metadata.name);
    const [first] = await soon(async () => {
      expect(await names()).toHaveLength(1);
      return names();
    });
    const twin = await running(first);
    await rig.onHost('delete', 'pod', twin.metadata.name, '--wait=false');

    await soon(async () => expect(await names()).toHaveLength(2));
    await rig.twin(
      'pods',
      (await names()).find(name => name !== first),
    );
  });

  it('a pod that always restarts gets a new twin, and one that must not run twice fails', async () => {
    await rig.apply(pod('always'), pod('once', { restartPolicy: 'Never' }));
    const twins = await Promise.all(['always', 'once'].map(running));
    await Promise.all(twins.map(removeTwin));

    await soon(async () => {
      expect((await read('pod/once')).status.phase).toBe('Failed');
      expect((await read('pod/always')).status.podIP).toBeUndefined();
    });
    const { uid } = (await rig.twin('pods', 'always')).metadata;
    expect(uid).not.toBe(twins[0].metadata.uid);
    expect(await rig.twins('pods', 'once')).toEqual([]);
  });
});

it('a pod without a controller starts again when a kubelet evicts its twin', async () => {
  await rig.apply(pod('evicted'));
  const twin = await running('evicted');
  await rig.report('pod', twin, { phase: 'Failed', reason: 'Evicted' });

  await soon(async () =>
    expect((await rig.twin('pods', 'evicted')).metadata.uid).not.toBe(
      twin.metadata.uid,
    ),
  );
  expect((await read('pod/evicted')).status.phase).toBe('Pending');
});

describe('applying what cannot run', () => {
  const asDeployment = (spec, container) =>
    deployment('bad', podSpec(spec, container));
  const privileged = { securityContext: { privileged: true } };
  const job = { spec: podSpec({ restartPolicy: 'Never' }, privileged) };

  it.each([
    [
      'spec.template.spec.volumes[0].hostPath: pods on shared nodes may mount only',
      asDeployment({ volumes: [{ name: 'root', hostPath: { path: '/' } }] }),
    ],
    ['spec.template.spec.hostNetwork', asDeployment({ hostNetwork: true })],
    [
      'spec.resources: on shared nodes',
      pod('bad', { resources: { limits: { cpu: 1 } } }),
    ],
    ['spec.hostPID', pod('bad', { hostPID: true })],
    ['spec.nodeName: the host decides', pod('bad', { nodeName: 'shared' })],
    [
      'spec.priorityClassName',
      pod('bad', { priorityClassName: 'system-node-critical' }),
    ],
    [
      'spec.jobTemplate.spec.template.spec.containers[0].securityContext.privileged',
      object('batch/v1', 'CronJob', 'bad', {
        spec: { schedule: '@daily', jobTemplate: { spec: { template: job } } },
      }),
    ],
    [
      'no privileges, such as SYS_ADMIN',
      pod(
        'bad',
        {},
        { securityContext: { capabilities: { add: ['SYS_ADMIN'] } } },
      ),
    ],
    [
      'ports[0].hostPort',
      pod('bad', {}, { ports: [{ containerPort: 80, hostPort: 80 }] }),
    ],
    [
      'readinessProbe: it may not name a host',
      pod(
        'bad',
        {},
        { readinessProbe: { tcpSocket: { host: 'a.invalid', port: 80 } } },
      ),
    ],
    [
      'shared nodes offer no example.com/gpu',
      pod('bad', {}, { resources: { limits: { 'example.com/gpu': 1 } } }),
    ],
    [
      '"fast" is not on offer. Leave it out, or choose from: local',
      claim('bad', { storageClassName: 'fast' }),
    ],
    ['spec.volumeName', claim('bad', { volumeName: 'volume-1' })],
    ['spec.externalIPs', service('bad', { externalIPs: ['192.0.2.1'] })],
    [
      'only a claim can make a volume',
      object('v1', 'PersistentVolume', 'bad', {
        spec: {
          accessModes: ['ReadWriteOnce'],
          capacity: { storage: '1Gi' },
          hostPath: { path: '/' },
        },
      }),
    ],
  ])('is refused: %s', async (reason, manifest) => {
    await expect(rig.apply(manifest)).rejects.toThrow(reason);
  });

  it('warns of a node selector, and of nothing in a plain pod', async () => {
    const create = manifest =>
      kubectl(['create', '-f-', '--dry-run=server', '--warnings-as-errors'], {
        input: manifest,
      });

    await create(
      pod('plain', { nodeSelector: { 'kubernetes.io/os': 'linux' } }),
    );
    await expect(
      create(pod('picky', { nodeSelector: { disk: 'ssd' } })),
    ).rejects.toThrow('spec.nodeSelector.disk: it is ignored');
  });

  it('gets nothing while the syncer is down either, and no twin restarts', async () => {
    const uids = () => rig.onHost('get', 'pods', '-o=jsonpath={..uid}');
    const before = await uids();
    await rig.killSyncer();
    await rig.apply(pod('sneaky', {}, privileged));
    rig.startSyncer();

    await soon(async () =>
      expect((await read('pod/sneaky')).status.conditions).toMatchObject([
        { reason: 'Refused', message: expect.stringContaining('privileged') },
      ]),
    );
    expect(await uids()).toBe(before);
  });
});

it.each([
  ['no certificate', undefined, 401],
  ["a user's certificate", 'alice', 401],
  ["the API server's certificate", 'kubelet-client', 400],
])('the log of a missing pod, asked with %s', async (_, commonName, status) => {
  const authority = readPair(join(rig.dir, 'ca'));
  const options = {
    ca: authority.cert,
    ...(commonName && (await issue(authority, { commonName }))),
  };
  const url = `https://127.0.0.1:${rig.port}/containerLogs/default/missing/app`;

  const answer = await new Promise((resolve, reject) =>
    request(url, options, resolve).on('error', reject).end(),
  );

  expect(answer.resume().statusCode).toBe(status);
});
