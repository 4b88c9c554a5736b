import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { KubeNode } from '../../common/kubernetes.ts';
import { internalIpAnnotation } from '../join.ts';
import { startEgressProxy } from './egressProxy.ts';

describe('startEgressProxy', () => {
  const dir = mkdtempSync(join(tmpdir(), 'egress-'));
  const target = createServer(socket => socket.end('hello'));
  let port: number;
  let nodes: KubeNode[];

  function nodeOn(Port: number, annotations = {}): KubeNode {
    return {
      metadata: { name: 'a', uid: 'a', resourceVersion: '1', annotations },
      spec: {},
      status: {
        addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
        daemonEndpoints: { kubeletEndpoint: { Port } },
      },
    };
  }

  async function callTarget(): Promise<string> {
    const call = request({
      socketPath: join(dir, 'egress.sock'),
      method: 'CONNECT',
      path: `127.0.0.1:${port}`,
    }).end();
    const [{ statusCode }, socket, head] = await once(call, 'connect');
    return `${statusCode} ${head}${await text(socket)}`;
  }

  beforeAll(async () => {
    await once(target.listen(0, '127.0.0.1'), 'listening');
    ({ port } = target.address() as AddressInfo);
    await startEgressProxy(dir, async () => nodes);
  });

  afterAll(() => {
    target.close();
    rmSync(dir, { recursive: true });
  });

  it("refuses a call to a kubelet that is no agent's", async () => {
    nodes = [nodeOn(port)];
    expect(await callTarget()).toBe('502 ');
  });

  it("passes a call to an agent's kubelet", async () => {
    nodes = [nodeOn(port, { [internalIpAnnotation]: '127.0.0.1' })];
    expect(await callTarget()).toBe('200 hello');
  });

  it("passes a call to another of a Node's ports", async () => {
    nodes = [nodeOn(port + 1)];
    expect(await callTarget()).toBe('200 hello');
  });
});
