import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { createServer, Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline, Readable } from 'node:stream';
import { KubeClient } from '../kube/KubeClient';
import { TenantBudget } from '../kube/TenantBudget';
import { tenantTransport } from '../kube/tenantTransport';
import {
  createCertificateAuthority,
  issueCertificate,
} from '../pki/certificates';

/** Text is sent as it is, and any other value as JSON. With undefined, the response is left to the answer. */
export type Answer = (url: URL, response: ServerResponse) => unknown;

/** Sends chunks for as long as they are read. */
export function sendEndlessly(
  response: ServerResponse,
  chunk: (index: number) => string,
): undefined {
  function* chunks(): Generator<string> {
    for (let index = 0; ; index++) {
      yield chunk(index);
    }
  }
  pipeline(Readable.from(chunks(), { highWaterMark: 1 }), response, () => {});
  return undefined;
}

/** A TLS server on loopback that answers what no real API server would, and the backend's client for it. */
export class LoopbackTenant {
  readonly requests: URL[] = [];

  private constructor(
    private readonly server: Server,
    readonly client: KubeClient,
  ) {}

  static async start(answer: Answer): Promise<LoopbackTenant> {
    const host = '127.0.0.1';
    const ca = await createCertificateAuthority('test-ca');
    const server = createServer(
      await issueCertificate({ ca, commonName: 'test', hosts: [host] }),
    );
    await once(server.listen(0, host), 'listening');
    const transport = tenantTransport({
      address: { host, port: (server.address() as AddressInfo).port },
      route: 'direct',
      credentials: { ca: ca.cert },
      budget: new TenantBudget(),
      openPortForward: () => Promise.reject(new Error('there is no host')),
    });
    const tenant = new LoopbackTenant(server, new KubeClient(transport));
    server.on('request', (request, response) => {
      const url = new URL(String(request.url), `https://${host}`);
      tenant.requests.push(url);
      const body = answer(url, response);
      if (body !== undefined) {
        response.end(typeof body === 'string' ? body : JSON.stringify(body));
      }
    });
    return tenant;
  }

  close(): void {
    this.client.transport.close();
    this.server.close();
    this.server.closeAllConnections();
  }
}

/** For a test file: starts tenants that are closed after each test. */
export function loopbackTenants(): (answer: Answer) => Promise<LoopbackTenant> {
  const open: LoopbackTenant[] = [];
  afterEach(() => open.splice(0).forEach(tenant => tenant.close()));
  return async answer => {
    const tenant = await LoopbackTenant.start(answer);
    open.push(tenant);
    return tenant;
  };
}

/** Resolves once the condition holds. The test's timeout ends the wait. */
export async function until(holds: () => unknown): Promise<void> {
  while (!holds()) {
    await new Promise(resolve => setTimeout(resolve, 5));
  }
}
