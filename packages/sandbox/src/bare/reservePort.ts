import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

// The kernel gives out no port of this range by itself, so no connection takes one before its program listens.
const FIRST_PORT = 20_000;
const END_PORT = 30_000;
const MAX_TRIES = 100;

/**
 * A free TCP port on loopback for a program that starts later. No other caller gets it while this process lives,
 * because the UDP port of the same number is held as a lock.
 */
export async function reservePort(): Promise<number> {
  let cause: unknown;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const port = randomInt(FIRST_PORT, END_PORT);
    const lock = createSocket('udp4').unref();
    try {
      await once(lock.bind(port, '127.0.0.1'), 'listening');
      const probe = createServer().listen(port, '127.0.0.1');
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      lock.close();
      cause = error;
    }
  }
  throw new Error(`Found no free port on loopback: ${cause}`);
}
