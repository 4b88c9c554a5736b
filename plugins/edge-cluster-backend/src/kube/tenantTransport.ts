import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { ClientRequestArgs } from 'node:http';
import { Agent } from 'node:https';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect, ConnectionOptions, PeerCertificate } from 'node:tls';
import { HostPort, httpsUrl } from '../util/addresses';
import { errorMessage } from '../util/errorMessage';
import { sleep } from '../util/timing';
import type { Transport } from './transport';

/** `auto` dials the address, and goes through the host where that fails. */
export type TenantRoute = 'auto' | 'direct' | 'portForward';

export interface TenantTransportOptions {
  address: HostPort;
  route: TenantRoute;
  credentials: { ca: string; cert: string; key: string };
  openPortForward(): Promise<Duplex>;
}

const HANDSHAKE_TIMEOUT_MS = 5_000;
// A new Service takes a moment to forward. Going round it at once would call a cluster Ready too early.
const DIRECT_PATIENCE_MS = 3_000;
const DETOUR_MEMORY_MS = 60_000;

class TenantAgent extends Agent {
  private detourUntil = 0;

  constructor(private readonly tenant: TenantTransportOptions) {
    super({ keepAlive: true, maxFreeSockets: 2, maxSockets: 16 });
  }

  override createConnection(
    _options: ClientRequestArgs,
    done?: (error: Error | null, stream: Duplex) => void,
  ): undefined {
    this.open().then(
      socket => done?.(null, socket),
      error => done?.(error, undefined as never),
    );
    return undefined;
  }

  private async open(): Promise<Duplex> {
    const { route } = this.tenant;
    if (route === 'direct') {
      return this.handshake(this.tenant.address, HANDSHAKE_TIMEOUT_MS);
    }
    if (route === 'portForward' || Date.now() < this.detourUntil) {
      return this.forward();
    }
    try {
      return await this.dialPatiently();
    } catch (directError) {
      const socket = await this.forward().catch(forwardError => {
        throw new Error(
          `${errorMessage(directError)}; and through the host: ${errorMessage(
            forwardError,
          )}`,
        );
      });
      this.detourUntil = Date.now() + DETOUR_MEMORY_MS;
      return socket;
    }
  }

  private async dialPatiently(): Promise<Duplex> {
    const deadline = Date.now() + DIRECT_PATIENCE_MS;
    for (;;) {
      try {
        return await this.handshake(this.tenant.address, DIRECT_PATIENCE_MS);
      } catch (error) {
        if (Date.now() >= deadline) {
          throw error;
        }
        await sleep(100);
      }
    }
  }

  private async forward(): Promise<Duplex> {
    return this.handshake(
      { socket: await this.tenant.openPortForward() },
      HANDSHAKE_TIMEOUT_MS,
    );
  }

  private async handshake(
    target: ConnectionOptions,
    timeoutMs: number,
  ): Promise<Duplex> {
    const { credentials, address } = this.tenant;
    // On either route the certificate must be valid for the address that users are given.
    const checkServerIdentity = (
      _name: string,
      peer: PeerCertificate,
    ): Error | undefined => {
      const certificate = new X509Certificate(peer.raw);
      const match = isIP(address.host)
        ? certificate.checkIP(address.host)
        : certificate.checkHost(address.host);
      return match
        ? undefined
        : new Error(`its certificate does not cover ${address.host}`);
    };
    const socket = connect({ ...target, ...credentials, checkServerIdentity });
    const timer = setTimeout(
      () =>
        socket.destroy(new Error(`no connection within ${timeoutMs / 1000} s`)),
      timeoutMs,
    );
    socket.once('close', () => target.socket?.destroy());
    try {
      await once(socket, 'secureConnect');
      return socket.setNoDelay(true);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Reaches a tenant's API with a client certificate, always over verified TLS. */
export function tenantTransport(options: TenantTransportOptions): Transport {
  const agent = new TenantAgent(options);
  const url = new URL(httpsUrl(options.address));
  return {
    connection: async () => ({ url, options: { agent } }),
    close: () => agent.destroy(),
  };
}
