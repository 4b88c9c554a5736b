/** @jest-environment node */

import { once } from 'node:events';
import { createServer, IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { EdgeClusterClient } from './EdgeClusterClient';

const REQUEST = { name: 'store', owner: 'retail', description: 'Café' };
const RELEASE = { namespace: 'shop', name: 'tills' };
const CHART = { repository: 'stable', chart: 'podinfo' };

describe('EdgeClusterClient', () => {
  let received: { line: string; headers: IncomingHttpHeaders; body: string }[];
  let respond: (response: ServerResponse) => void;
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    received.push({ line: `${method} ${url}`, headers, body });
    respond(response);
  });
  const discoveryApi = {
    getBaseUrl: async (pluginId: string) =>
      `http://127.0.0.1:${(server.address() as AddressInfo).port}/${pluginId}`,
  };
  const client = new EdgeClusterClient({ discoveryApi });

  function answerWith(status: number, body: object) {
    respond = response =>
      response
        .writeHead(status, { 'Content-Type': 'application/json' })
        .end(JSON.stringify(body));
  }

  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => server.close().closeAllConnections());
  beforeEach(() => {
    received = [];
    answerWith(202, { answer: 42 });
  });

  it.each<[string, string, () => Promise<unknown>, object | undefined]>([
    ['GET', '/options', () => client.getOptions(), undefined],
    ['GET', '/clusters', () => client.listClusters(), undefined],
    [
      'GET',
      '/clusters?limit=5&labelSelector=a%3Db%2C%21c&q=a%2Bb+%26',
      () =>
        client.listClusters({
          limit: 5,
          cursor: undefined,
          labelSelector: 'a=b,!c',
          q: 'a+b &',
        }),
      undefined,
    ],
    ['POST', '/clusters', () => client.createCluster(REQUEST), REQUEST],
    [
      'POST',
      '/clusters?dryRun=true',
      () => client.createCluster(REQUEST, { dryRun: true }),
      REQUEST,
    ],
    [
      'GET',
      '/clusters/a%2Fb%3Fc%23',
      () => client.getCluster('a/b?c#'),
      undefined,
    ],
    [
      'PATCH',
      '/clusters/a',
      () => client.updateCluster('a', { system: null }, { dryRun: false }),
      { system: null },
    ],
    ['DELETE', '/clusters/a', () => client.deleteCluster('a'), undefined],
    [
      'DELETE',
      '/clusters/a?id=x1&dryRun=true',
      () => client.deleteCluster('a', { id: 'x1', dryRun: true }),
      undefined,
    ],
    [
      'GET',
      '/clusters/a/nodes?sort=-name',
      () => client.listNodes('a', { sort: '-name' }),
      undefined,
    ],
    [
      'GET',
      '/clusters/a/pods?node=worker-0',
      () => client.listPods('a', { node: 'worker-0' }),
      undefined,
    ],
    [
      'GET',
      '/clusters/a/services?namespace=shop',
      () => client.listServices('a', { namespace: 'shop' }),
      undefined,
    ],
    ['POST', '/clusters/a/kubeconfigs', () => client.createKubeconfig('a'), {}],
    ['POST', '/clusters/a/join-tokens', () => client.createJoinToken('a'), {}],
    [
      'GET',
      '/clusters/a/join-tokens?limit=5',
      () => client.listJoinTokens('a', { limit: 5 }),
      undefined,
    ],
    [
      'DELETE',
      '/clusters/a/nodes/b%2Fc?force=true',
      () => client.retireNode('a', 'b/c', { force: true }),
      undefined,
    ],
    [
      'POST',
      '/clusters/a/nodes/b/uncordon',
      () => client.uncordonNode('a', 'b'),
      undefined,
    ],
    [
      'GET',
      '/node-counts?clusters=a%2Cb',
      () => client.countNodes(['a', 'b']),
      undefined,
    ],
    [
      'DELETE',
      '/credentials?subject=ci',
      () => client.revokeCredentials('ci'),
      undefined,
    ],
    [
      'POST',
      '/clusters/a/restore?skipBackup=true&acceptLoss=true',
      () =>
        client.restoreCluster(
          'a',
          { backupId: 'b' },
          { skipBackup: true, acceptLoss: true, token: 'abc' },
        ),
      { backupId: 'b' },
    ],
    // A route without dry runs must get the flag, so that it refuses the request.
    [
      'DELETE',
      '/backups/b?dryRun=true',
      () => client.deleteBackup('b', { dryRun: true } as object),
      undefined,
    ],
    [
      'POST',
      '/clusters/a/manifests?dryRun=true',
      () => client.applyManifests('a', { content: 'b' }, { dryRun: true }),
      { content: 'b' },
    ],
    [
      'GET',
      '/clusters/a/releases?namespace=shop',
      () => client.listReleases('a', { namespace: 'shop' }),
      undefined,
    ],
    [
      'GET',
      '/clusters/a/releases/shop/tills',
      () => client.getRelease('a', RELEASE),
      undefined,
    ],
    [
      'PUT',
      '/clusters/a/releases/shop/tills',
      () => client.installRelease('a', RELEASE, CHART),
      CHART,
    ],
    [
      'DELETE',
      '/clusters/a/releases/shop/tills',
      () => client.uninstallRelease('a', RELEASE),
      undefined,
    ],
  ])('sends %s %s', async (method, path, call, body) => {
    await expect(call()).resolves.toEqual({ answer: 42 });
    expect(received).toMatchObject([
      {
        line: `${method} /edge-cluster/v1${path}`,
        body: JSON.stringify(body) ?? '',
      },
    ]);
  });

  it('revokes a join token, and expects no body', async () => {
    respond = response => response.writeHead(204).end();
    await expect(client.revokeJoinToken('a', 'abcdef')).resolves.toEqual({
      pending: false,
    });
    expect(received[0].line).toBe(
      'DELETE /edge-cluster/v1/clusters/a/join-tokens/abcdef',
    );
  });

  it('does not let ".." turn the deletion of a part into that of its cluster', async () => {
    for (const call of [
      async () => client.retireNode('a', '..'),
      async () => client.revokeJoinToken('a', '..'),
      async () => client.uninstallRelease('a', { namespace: '..', name: '.' }),
    ]) {
      await expect(call()).rejects.toThrow('".." is not a name');
    }
    expect(received).toEqual([]);
  });

  it('sends the headers that a call asks for, and not with the next', async () => {
    const headers = {
      authorization: 'Bearer abc',
      'content-type': 'application/json',
      'idempotency-key': 'task-1',
      'edge-cluster-initiator': 'ci',
    };
    await client.createCluster(REQUEST, {
      token: 'abc',
      idempotencyKey: 'task-1',
      initiator: 'ci',
    });
    await client.getOptions();
    expect(received[0].headers).toMatchObject(headers);
    expect(
      Object.keys(headers).filter(name => name in received[1].headers),
    ).toEqual([]);
  });

  it('goes through the fetch API that it is given', async () => {
    const fetchApi: { fetch: typeof fetch } = {
      fetch: (url, init) =>
        fetch(url, { ...init, headers: { Authorization: 'Bearer user' } }),
    };
    await new EdgeClusterClient({ discoveryApi, fetchApi }).getOptions();
    expect(received[0].headers.authorization).toBe('Bearer user');
  });

  it('rejects with the status and the words of a refusal', async () => {
    const error = { name: 'ConflictError', message: 'The name is taken' };
    answerWith(409, { error, response: { statusCode: 409 } });
    await expect(client.createCluster(REQUEST)).rejects.toMatchObject({
      name: 'ResponseError',
      statusCode: 409,
      cause: error,
    });
  });

  it("rejects with the status of a proxy's error page", async () => {
    respond = response => response.writeHead(502).end('<h1>Bad gateway</h1>');
    await expect(client.getOptions()).rejects.toMatchObject({
      name: 'ResponseError',
      statusCode: 502,
    });
  });

  describe('readLog', () => {
    const POD = { namespace: 'shop', name: 'web' };

    it('gives text as it arrives, with a character whole that came in two parts', async () => {
      const bytes = Buffer.from('café\n');
      let finish = () => {};
      respond = response => {
        response.write(bytes.subarray(0, 4));
        finish = () => response.end(bytes.subarray(4));
      };
      const pieces: string[] = [];
      for await (const piece of client.readLog('a', POD, {
        follow: true,
        tailLines: 0,
      })) {
        if (pieces.push(piece) === 2) {
          finish();
        }
      }
      expect(pieces).toEqual(['', 'caf', 'é\n']);
      expect(received[0].line).toBe(
        'GET /edge-cluster/v1/clusters/a/pods/shop/web/logs?follow=true&tailLines=0',
      );
    });

    it('hangs up when the reader stops', async () => {
      let closed: Promise<unknown> | undefined;
      respond = response => {
        closed = once(response, 'close');
        response.write('one');
      };
      const log = client.readLog('a', POD)[Symbol.asyncIterator]();
      await log.next();
      expect((await log.next()).value).toBe('one');
      await log.return?.();
      await expect(closed).resolves.toBeDefined();
    });

    it('rejects with a refusal, and when its signal aborts', async () => {
      answerWith(409, {
        error: { name: 'ConflictError', message: 'Not yet' },
        response: { statusCode: 409 },
      });
      await expect(text(client.readLog('a', POD))).rejects.toMatchObject({
        statusCode: 409,
      });

      respond = response => response.write('one');
      const controller = new AbortController();
      const log = client
        .readLog('a', POD, {}, { signal: controller.signal })
        [Symbol.asyncIterator]();
      await log.next();
      await log.next();
      controller.abort(new Error('cancelled'));
      await expect(log.next()).rejects.toThrow('cancelled');
    });
  });

  it('gives up on an unanswered call when its signal aborts', async () => {
    const controller = new AbortController();
    respond = () => controller.abort(new Error('cancelled'));
    await expect(
      client.getCluster('a', { signal: controller.signal }),
    ).rejects.toThrow('cancelled');
  });
});
