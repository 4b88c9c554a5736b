import { once } from 'node:events';
import { env } from '../harness';
import { tokenOf } from '../harness/callers';

export interface Listener {
  /** The messages so far, oldest first. */
  heard: unknown[];
  close(): void;
}

/** Subscribes to one channel of Backstage's signals, as the guest's browser does. */
export async function listen(channel: string): Promise<Listener> {
  const socket = new WebSocket(
    `${env.backendUrl.replace(/^http/, 'ws')}/api/signals`,
    await tokenOf('guest'),
  );
  await once(socket, 'open', { signal: AbortSignal.timeout(30_000) });
  const heard: unknown[] = [];
  socket.addEventListener('message', ({ data }) =>
    heard.push(JSON.parse(data).message),
  );
  socket.send(JSON.stringify({ action: 'subscribe', channel }));
  return { heard, close: () => socket.close() };
}
