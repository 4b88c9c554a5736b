import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { ClientRequest, ClientRequestArgs } from 'node:http';
import { Agent } from 'node:https';
import { createConnection, isIP, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect, PeerCertificate } from 'node:tls';
import { HostPort, httpsUrl } from '../util/addresses';
import { errorMessage } from '../util/errorMessage';
import { sleep } from '../util/timing';
import type { TenantBudget } from './TenantBudget';
import type { Transport } from './transport';

/** `auto` dials the address, and goes through the host where that fails. */
export type TenantRoute = 'auto' | 'direct' | 'portForward';

export interface TenantTransportOptions {
  address: HostPort;
  route: TenantRoute;
  /** With no client certificate, give a `token`. */
  credentials: { ca: string; cert?: string; key?: string };
  token?: string;
  allowance: TenantBudget;
  /** 16 unless given. */
  maxSockets?: number;
  openPortForward(): Promise<Duplex>;
}

const HANDSHAKE_TIMEOUT_MS = 5_000;
// A new Service takes a moment to forward, and going round it at once would call a cluster Ready too early.
// A connection opened in that moment can hang for good, so each try gets a new one.
const DIAL_TRIES_MS = [100, 200, 400, 800, 1_500];
const DETOUR_MEMORY_MS = 60_000;

async function dial(address: HostPort): Promise<Socket> {
  let failure: unknown;
  for (const ms of DIAL_TRIES_MS) {
    const tryEndsAt = Date.now() + ms;
    const socket = createConnection({ ...address, noDelay: true });
    const timer = setTimeout(
      () => socket.destroy(new Error(`no connection to ${httpsUrl(address)}`)),
      ms,
    );
    try {
      await once(socket, 'connect');
      return socket;
    } catch (error) {
      failure = error;
      await sleep(Math.max(0, tryEndsAt - Date.now()));
    } finally {
      clearTimeout(timer);
    }
  }
  throw failure;
}

function hangUp(this: Duplex): void {
  this.destroy();
}

class TenantAgent extends Agent {
  private detourUntil = 0;

  constructor(private readonly tenant: TenantTransportOptions) {
    super({
      keepAlive: true,
      maxFreeSockets: 2,
      maxSockets: tenant.maxSockets ?? 16,
    });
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

  /** Nothing else would ever stop a server that keeps sending after its answer. */
  override keepSocketAlive(socket: Duplex): void {
    return super.keepSocketAlive(socket.on('data', hangUp));
  }

  override reuseSocket(socket: Duplex, request: ClientRequest): void {
    super.reuseSocket(socket.off('data', hangUp), request);
  }

  private async open(): Promise<Duplex> {
    const { route } = this.tenant;
    if (route === 'direct') {
      return this.direct();
    }
    if (route === 'portForward' || Date.now() < this.detourUntil) {
      return this.forward();
    }
    try {
      return await this.direct();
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

  private async direct(): Promise<Duplex> {
    return this.handshake(await dial(this.tenant.address));
  }

  private async forward(): Promise<Duplex> {
    return this.handshake(await this.tenant.openPortForward());
  }

  private async handshake(stream: Duplex): Promise<Duplex> {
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
    const socket = connect({
      socket: stream,
      ...credentials,
      checkServerIdentity,
    });
    const timer = setTimeout(
      () =>
        socket.destroy(
          new Error(`no TLS handshake within ${HANDSHAKE_TIMEOUT_MS / 1000} s`),
        ),
      HANDSHAKE_TIMEOUT_MS,
    );
    socket.once('close', () => stream.destroy());
    try {
      await once(socket, 'secureConnect');
      return socket;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Reaches a tenant's API always over verified TLS. */
export function tenantTransport(options: TenantTransportOptions): Transport {
  const agent = new TenantAgent(options);
  const url = new URL(httpsUrl(options.address));
  const headers = options.token
    ? { Authorization: `Bearer ${options.token}` }
    : {};
  return {
    connection: async () => ({ url, options: { agent, headers } }),
    close: () => agent.destroy(),
    allowance: options.allowance,
  };
}
