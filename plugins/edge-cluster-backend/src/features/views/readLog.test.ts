import { mockErrorHandler, mockServices } from '@backstage/backend-test-utils';
import { NotAllowedError } from '@backstage/errors';
import {
  EdgeClusterClient,
  LogQuery,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import express from 'express';
import { once } from 'node:events';
import type { Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { accessTo } from '../../__testUtils__/fakeAccess';
import {
  loopbackTenants,
  sendEndlessly,
  until,
} from '../../__testUtils__/LoopbackTenant';
import { CREATED, tableOf } from '../../__testUtils__/tables';
import type { Settings } from '../../config/readSettings';
import type { GroupTree } from '../../model/GroupTree';
import { logViews } from './logViews';
import { LOG_LIMITS } from './streamLog';
import { sleep } from '../../util/timing';
import { createRouter } from '../../api/routing/createRouter';
import { MIB } from '../../util/units';

jest.setTimeout(60_000);
const tenantThat = loopbackTenants();

const WEB = { namespace: 'shop', name: 'web' };
const POD = {
  metadata: { ...WEB, uid: 'u1', creationTimestamp: CREATED },
  spec: {
    containers: [{ name: 'app' }, { name: 'late' }, { name: 'crashing' }],
  },
  status: {
    containerStatuses: [
      { name: 'app', state: { running: {} } },
      { name: 'late', state: { waiting: { reason: 'ErrImagePull' } } },
      {
        name: 'crashing',
        state: { waiting: {} },
        lastState: { terminated: {} },
      },
    ],
  },
};

let server: Server;
afterEach(() => {
  server.close().closeAllConnections();
  jest.restoreAllMocks();
});

/** The router before a tenant whose kubelet does as told. */
async function backendWith(kubelet: (response: ServerResponse) => unknown) {
  const logs: ServerResponse[] = [];
  const { client, requests } = await tenantThat(({ pathname }, response) => {
    if (!pathname.endsWith('/log')) {
      response.statusCode = pathname.endsWith('/web') ? 200 : 404;
      return tableOf({ Node: 'till-1' }, POD);
    }
    logs.push(response);
    kubelet(response);
    return undefined;
  });
  const access = accessTo(client);
  const router = createRouter(
    logViews(access, new AbortController().signal, 50) as never,
    {
      auditor: mockServices.auditor.mock(),
      auth: mockServices.auth(),
      httpAuth: mockServices.httpAuth(),
      userInfo: mockServices.userInfo(),
      groups: {
        ofCaller: async (user, claims) => [user, ...claims],
      } as GroupTree,
      settings: { access: {} } as Settings,
    },
  );
  server = express().use(router, mockErrorHandler()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const api = new EdgeClusterClient({
    discoveryApi: { getBaseUrl: async () => base },
  });
  return {
    access,
    logs,
    requests,
    read: (query?: LogQuery, pod = WEB) => api.readLog('store', pod, query),
    open: () => fetch(`${base}/v1/clusters/store/pods/shop/web/logs`),
  };
}

it("sends the first container's last lines as plain text", async () => {
  const { open, requests } = await backendWith(response =>
    response.setHeader('Content-Type', 'text/html').end('<b>café</b>\n'),
  );
  const response = await open();
  expect(await response.text()).toBe('<b>café</b>\n');
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'text/plain; charset=utf-8',
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store, no-transform',
  });
  expect(Object.fromEntries(requests[1].searchParams)).toEqual({
    container: 'app',
    tailLines: '1000',
  });
});

it('passes on each line as it comes, and hangs up and frees its place when the reader leaves', async () => {
  const { read, logs } = await backendWith(response => response.write('one\n'));
  for (let index = 0; index < 10; index++) {
    const pieces: string[] = [];
    for await (const piece of read({ follow: true, container: 'crashing' })) {
      if (pieces.push(piece) === 3) {
        break;
      }
      if (piece) {
        logs[index].write('two\n');
      }
    }
    expect(pieces).toEqual(['', 'one\n', 'two\n']);
    await until(() => logs[index].closed);
  }
});

it("answers 429 to a caller's ninth log", async () => {
  const { open } = await backendWith(response => response.flushHeaders());
  const responses = await Promise.all(Array.from({ length: 9 }, open));
  expect(responses.map(({ status }) => status).sort()).toEqual([
    ...Array(8).fill(200),
    429,
  ]);
});

it('reads no faster than the client, and cuts a log without end', async () => {
  let sent = 0;
  const { open } = await backendWith(response =>
    sendEndlessly(response, () => {
      sent += 65_536;
      return 'x'.repeat(65_536);
    }),
  );
  jest.replaceProperty(LOG_LIMITS, 'bytes', 40 * MIB);
  const response = await open();
  await sleep(1_500);
  expect(sent).toBeLessThan(30 * MIB);
  expect((await response.text()).slice(40 * MIB - 1)).toBe(
    'x\n[The log is cut here, at 40 MiB.]\n',
  );
});

it('ends a follow when its time is up', async () => {
  jest.replaceProperty(LOG_LIMITS, 'wholeMs', 1_500);
  const { read } = await backendWith(response => response.write('one\n'));
  expect(await text(read({ follow: true }))).toBe('one\n');
});

it('ends a follow when the caller loses access', async () => {
  const { open, access, logs } = await backendWith(response =>
    response.write('one\n'),
  );
  const response = await open();
  await sleep(200);
  expect(logs[0].closed).toBe(false);
  access.authorize = () => Promise.reject(new NotAllowedError());
  expect(await response.text()).toBe('one\n');
  await until(() => logs[0].closed);
});

it('does not pass off a log that broke off as whole', async () => {
  const { open, logs } = await backendWith(response => response.write('one\n'));
  const response = await open();
  logs[0].destroy();
  await expect(response.text()).rejects.toThrow('terminated');
});

it.each<[number, string, LogQuery, string?, number?]>([
  [400, 'must be a Kubernetes name', {}, 'a,b'],
  [404, 'has no pod named "gone"', {}, 'gone'],
  [404, 'It has app, late, crashing.', { container: 'other' }],
  [409, 'has not started: ErrImagePull', { container: 'late' }],
  [409, 'has no previous run', { previous: true }],
  [409, 'cannot be read now: its words', {}, 'web', 400],
  [404, 'its node "till-1" is gone', {}, 'web', 404],
  [
    503,
    'from the node "till-1": its words. The node must be up',
    {},
    'web',
    500,
  ],
  [503, 'from the node "till-1": no answer within 1 s', {}],
])(
  'answers %d: %s',
  async (...[statusCode, message, query, name = 'web', code]) => {
    jest.replaceProperty(LOG_LIMITS, 'startMs', 1_000);
    const { read } = await backendWith(
      response =>
        code && response.writeHead(code).end('{"message":"its words"}'),
    );
    await expect(text(read(query, { ...WEB, name }))).rejects.toMatchObject({
      statusCode,
      cause: { message: expect.stringContaining(message) },
    });
  },
);

it.each([
  'unable to retrieve container logs for containerd://4f2a',
  'failed to try resolving symlinks in path "/var/log/pods/a/app/0.log": lstat /var/log/pods/a/app/0.log: no such file or directory',
])("answers 409 in place of the kubelet's %j", async complaint => {
  const { read } = await backendWith(response => response.end(complaint));
  await expect(
    text(read({ container: 'crashing', previous: true })),
  ).rejects.toMatchObject({
    statusCode: 409,
    cause: {
      message: 'The node no longer has the log of that run of "crashing"',
    },
  });
});

it.each(['', 'unable to retrieve container logs for containerd://4f2a\n'])(
  'passes on a container that has itself printed %j',
  async log => {
    const { read } = await backendWith(response => response.end(log));
    expect(await text(read())).toBe(log);
  },
);
