import { once } from 'node:events';
import { env, eventually } from '../harness';

export interface Listener {
  /** The messages so far, oldest first. */
  heard: unknown[];
  close(): void;
}

/** Subscribes to one channel of Backstage's signals, as a browser does. */
export async function listen(channel: string): Promise<Listener> {
  // The signals plugin leaves the first connection after its start unanswered.
  const socket = await eventually(async () => {
    const attempt = new WebSocket(
      `${env.backendUrl.replace(/^http/, 'ws')}/api/signals`,
    );
    await once(attempt, 'open', { signal: AbortSignal.timeout(2_000) }).catch(
      error => {
        attempt.close();
        throw error;
      },
    );
    return attempt;
  });
  const heard: unknown[] = [];
  socket.addEventListener('message', ({ data }) =>
    heard.push(JSON.parse(data).message),
  );
  socket.send(JSON.stringify({ action: 'subscribe', channel }));
  return { heard, close: () => socket.close() };
}
