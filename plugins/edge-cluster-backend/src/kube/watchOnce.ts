import type { KubeClient, KubeRequest } from './KubeClient';
import type { KubeObject } from './objects';
import { WatchEvent, watchEvents } from './watchEvents';

export interface PageWatch {
  request: Pick<KubeRequest, 'path' | 'query' | 'accept'>;
  from: string;
  /** A server that lets the watch run a quarter longer has gone silent. */
  seconds: number;
  onOpen?(): void;
  /** Bookmarks are left out. */
  onEvent(event: WatchEvent<KubeObject>): void;
}

/** One watch request on behalf of a page. Resolves to the version to go on from. */
export async function watchOnce(
  client: KubeClient,
  { request, from, seconds, onOpen, onEvent }: PageWatch,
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
    { ...request, query, timeoutMs: seconds * 1250 },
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
