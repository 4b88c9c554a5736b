// The machine opens the port, and the host's process inherits the socket. That process passes each connection on from
// inside the sandbox, so the port closes with the sandbox, and the machine itself never dials a sandbox address.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { waitFor } from '../common/waitFor.ts';
import { gateway, gatewayService } from './gateway.ts';

const loopback = '127.0.0.1';
/** The first after stdin, stdout and stderr. */
const inheritedFd = 3;

/** For the process that starts the host. */
export async function openGatewayPort(): Promise<{
  fd: number;
  close(): void;
}> {
  const server = createServer(socket => socket.destroy());
  await once(server.listen(gateway.port, loopback), 'listening').catch(() => {
    throw new Error(
      `Free port ${gateway.port}, which the sandbox's gateway needs.`,
    );
  });
  // Node has no public way to a server's descriptor, and `spawn` takes no server.
  const { fd } = Reflect.get(server.unref(), '_handle') as { fd: number };
  return { fd, close: () => server.close() };
}

/** For the host's process. */
export function forwardGatewayPort(): void {
  const options = { allowHalfOpen: true, noDelay: true };
  createServer(options, client =>
    pipeline(
      client,
      connect({ ...gatewayService, ...options }),
      client,
      () => undefined,
    ),
  ).listen({ fd: inheritedFd });
}

/** Resolves once Traefik answers on the machine's port. */
export function waitForGateway(): Promise<void> {
  return waitFor(
    `the gateway (see the pods in ${gateway.namespace})`,
    async () => {
      const response = await fetch(`http://${loopback}:${gateway.port}`, {
        signal: AbortSignal.timeout(1000),
      });
      await response.arrayBuffer();
      return response.status === 404;
    },
  );
}
