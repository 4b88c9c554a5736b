import type { KubeClient, KubeRequest } from './KubeClient';
import type { KubeObject } from './objects';
import { WatchEvent, watchEvents } from './watchEvents';

export interface PageWatch {
  request: Pick<KubeRequest, 'path' | 'query' | 'accept'>;
  from: string;
  seconds: number;
  /** A watch that runs this much longer is silent or behind. By default, a quarter. */
  graceMs?: number;
  onOpen?(): void;
  /** Bookmarks are left out. */
  onEvent(event: WatchEvent<KubeObject>): void;
}

/** One watch request on behalf of a page. Resolves to the version to go on from. */
export async function watchOnce(
  client: KubeClient,
  { request, from, seconds, graceMs, onOpen, onEvent }: PageWatch,
): Promise<string> {
  const query = {
    ...request.query,
    watch: true,
    allowWatchBookmarks: true,
    resourceVersion: from,
    timeoutSeconds: seconds,
  };
  let position = from;
  await client.exchange(
    {
      ...request,
      query,
      timeoutMs: seconds * 1000 + (graceMs ?? seconds * 250),
    },
    async response => {
      onOpen?.();
      const events = watchEvents<KubeObject>(
        response,
        client.transport.allowance,
        'pageWatches',
      );
      for await (const event of events) {
        position = event.object.metadata.resourceVersion || position;
        if (event.type !== 'BOOKMARK') {
          onEvent(event);
        }
      }
    },
  );
  return position;
}
