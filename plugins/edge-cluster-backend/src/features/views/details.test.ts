import {
  nodeDetailsSchema,
  podDetailsSchema,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { loopbackTenants } from '../../__testUtils__/LoopbackTenant';
import { CREATED, tableOf } from '../../__testUtils__/tables';
import { withEndpoints } from './endpoints';
import { readNode } from './nodeDetails';
import { withLeases } from './nodeLeases';
import { readPod, readPodEvents } from './podDetails';
import { readTable } from '../../tenant/readTable';
import { NODE_TABLE, SERVICE_TABLE } from './tables';

jest.setTimeout(30_000);
const tenantThat = loopbackTenants();
const RENEWED = '2027-01-31T19:00:00.123456Z';
const named = (name: string, rest = {}) => ({
  name,
  namespace: 'shop',
  uid: 'u1',
  creationTimestamp: CREATED,
  ...rest,
});

describe('nodes', () => {
  const node = (name: string) => ({
    metadata: named(name, { labels: { zone: 'north' } }),
    spec: {
      taints: [
        { key: 'till', value: 'yes', effect: 'NoSchedule' },
        { key: 'new', effect: 'NoExecute' },
      ],
    },
    status: {
      capacity: { cpu: '4', memory: '2048Ki', pods: '110' },
      conditions: [
        {
          type: 'Ready',
          status: 'True',
          message: 'm'.repeat(9_999),
          lastHeartbeatTime: CREATED,
          lastTransitionTime: null,
        },
      ],
      addresses: [{ type: 'InternalIP', address: '192.0.2.1' }],
      nodeInfo: { kernelVersion: '6.1', operatingSystem: '' },
    },
  });
  const lease = { metadata: { name: 'a' }, spec: { renewTime: RENEWED } };

  it.each([
    [
      'its Lease, or else its heartbeat',
      tableOf({ Name: 'a' }, lease),
      RENEWED,
    ],
    ['its heartbeat if the Leases cannot be read', 'nonsense', CREATED],
  ])('were last seen at %s', async (_what, leases, first) => {
    const { client } = await tenantThat(({ pathname }) =>
      pathname.endsWith('/leases')
        ? leases
        : tableOf({ Status: 'Ready' }, node('a'), node('b')),
    );
    expect(
      await withLeases(client, await readTable(client, NODE_TABLE), readTable),
    ).toMatchObject([
      { cpu: 4, memory: 2 ** 21, maxPods: 110, lastSeenAt: first },
      { lastSeenAt: CREATED },
    ]);
  });

  it('have details, with long text cut', async () => {
    const { client } = await tenantThat(({ pathname }) =>
      pathname.includes('/leases/')
        ? lease
        : tableOf({ Status: 'Ready' }, node('a')),
    );
    const details = nodeDetailsSchema.parse(await readNode(client, 'a'));
    expect(details).toMatchObject({
      ready: true,
      lastSeenAt: RENEWED,
      labels: { zone: 'north' },
      taints: ['till=yes:NoSchedule', 'new:NoExecute'],
      addresses: [{ address: '192.0.2.1' }],
    });
    expect(details.system).toEqual({ kernelVersion: '6.1' });
    expect(details.conditions[0].message).toHaveLength(1024);
  });
});

describe('services', () => {
  const slice = (namespace: string, ...endpoints: object[]) => ({
    metadata: {
      name: 'web-1',
      namespace,
      labels: { 'kubernetes.io/service-name': 'web' },
    },
    endpoints: endpoints.length > 0 ? endpoints : null,
  });
  const pod = (name: string, address: string, ready?: boolean) => ({
    addresses: [address],
    targetRef: { name },
    conditions: { ready },
  });
  const items = [
    slice('shop', pod('a', '192.0.2.1', true), pod('b', '192.0.2.2', false)),
    slice('shop', pod('a', '2001:db8::1', true), {
      addresses: ['2001:db8::9'],
    }),
    slice('shop'),
    slice('other', pod('c', '192.0.2.3', true)),
  ];

  it.each([
    [
      'count each pod once',
      'ClusterIP',
      items,
      [
        { ready: 2, total: 3 },
        { ready: 0, total: 0 },
      ],
    ],
    [
      'have no endpoints as an ExternalName',
      'ExternalName',
      items,
      [undefined, undefined],
    ],
    [
      'are listed without endpoints that cannot be read',
      'ClusterIP',
      [7],
      [undefined, undefined],
    ],
  ])('%s', async (_what, Type, slices, expected) => {
    const { client } = await tenantThat(({ pathname }) =>
      pathname.endsWith('/endpointslices')
        ? tableOf({ Name: '' }, ...slices)
        : tableOf(
            { Type },
            ...['web', 'idle'].map(name => ({
              metadata: named(name),
              spec: {},
            })),
          ),
    );
    const rows = await withEndpoints(
      client,
      await readTable(client, SERVICE_TABLE),
      readTable,
    );
    expect(rows.map(({ endpoints }) => endpoints)).toEqual(expected);
  });
});

describe('pods', () => {
  const WEB = { namespace: 'shop', name: 'web' };
  const pod = {
    metadata: named('web', {
      annotations: {
        'kubectl.kubernetes.io/default-container': 'b',
        'kubernetes.io/config.mirror': 'x,y=z',
      },
    }),
    spec: {
      initContainers: [{ name: 'i', image: 'setup' }],
      containers: [
        { name: 'a', image: 'web', env: [{ value: 'hidden' }] },
        { name: 'b', image: 'proxy' },
      ],
    },
    status: {
      initContainerStatuses: [
        {
          name: 'i',
          state: { running: { startedAt: CREATED } },
          lastState: {},
        },
      ],
      containerStatuses: [
        {
          name: 'a',
          restartCount: 4,
          state: { waiting: { reason: 'CrashLoopBackOff' } },
          lastState: {
            terminated: { exitCode: 1, finishedAt: CREATED, startedAt: null },
          },
        },
      ],
    },
  };

  it('have containers, and their newest 50 Events', async () => {
    const events = Array.from({ length: 60 }, (_, count) => ({
      metadata: named(`e${count}`),
      involvedObject: {},
      lastTimestamp: new Date(count * 1000).toISOString(),
    }));
    const { client, requests } = await tenantThat(({ pathname }) =>
      tableOf(
        { Status: 'Init:0/1' },
        ...(pathname.endsWith('/events') ? events : [pod]),
      ),
    );
    const found = (await readPod(client, WEB))!;
    const details = podDetailsSchema.parse({
      ...found.details,
      events: await readPodEvents(client, found),
    });

    expect(found.details.defaultContainer).toBe('b');
    expect(details.containers).toEqual([
      {
        name: 'i',
        type: 'init',
        image: 'setup',
        ready: false,
        restarts: 0,
        state: 'Running',
        since: CREATED,
      },
      {
        name: 'a',
        type: 'main',
        image: 'web',
        ready: false,
        restarts: 4,
        state: 'Waiting',
        reason: 'CrashLoopBackOff',
        previous: { state: 'Terminated', exitCode: 1, since: CREATED },
      },
      {
        name: 'b',
        type: 'main',
        image: 'proxy',
        ready: false,
        restarts: 0,
        state: 'Waiting',
      },
    ]);
    expect([details.events.length, details.events[0].name]).toEqual([
      50,
      'e59',
    ]);
    expect(requests[1].searchParams.get('fieldSelector')).toBe(
      'involvedObject.uid=x\\,y\\=z',
    );
  });

  it('are undefined when missing, and refused when malformed', async () => {
    const { client } = await tenantThat(({ pathname }, response) => {
      response.statusCode = pathname.endsWith('/gone') ? 404 : 200;
      return tableOf({ Status: '' }, { ...pod, spec: { containers: [7] } });
    });
    expect(await readPod(client, { ...WEB, name: 'gone' })).toBeUndefined();
    await expect(readPod(client, WEB)).rejects.toThrow('its Pod is malformed');
  });
});
