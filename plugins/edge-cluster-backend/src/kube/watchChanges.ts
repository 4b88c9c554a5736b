import { z } from 'zod';
import { backoffMs, sleep } from '../util/timing';
import { checked } from '../util/untrusted';
import { KubeApiError } from './KubeApiError';
import type { KubeClient } from './KubeClient';
import { KubeObject, resourcePath, ResourceType } from './objects';
import { watchEvents } from './watchEvents';

const WATCH_SECONDS = 60;
const SHORTEST_WATCH_MS = 1_000;
const LONGEST_BACKOFF_MS = 10_000;

const listSchema = z.object({
  metadata: z.object({ resourceVersion: z.string().min(1).max(128) }),
});

export interface ChangeWatch {
  type: ResourceType;
  /** Called before each attempt, since a tenant's address can change. */
  connect(): Promise<KubeClient>;
  /** Something has changed, or may have while nothing was watching. */
  onChange(): void;
  /** Changes go unseen from now until the next `onChange`. */
  onBlind(): void;
}

function metadataOnly(kind: string): string {
  return `application/json;as=${kind};v=v1;g=meta.k8s.io`;
}

/** A watch from no version would begin by sending every object. */
async function currentVersion(
  client: KubeClient,
  path: string,
): Promise<string> {
  const list = await client.json({
    path,
    query: { limit: 1 },
    accept: metadataOnly('PartialObjectMetadataList'),
  });
  return checked(listSchema, list, 'list').metadata.resourceVersion;
}

/** Resolves to the version to go on from. */
async function watchOnce(
  client: KubeClient,
  { type, onChange }: ChangeWatch,
  from: string | undefined,
): Promise<string> {
  const path = resourcePath(type);
  let position = from ?? (await currentVersion(client, path));
  const request = {
    path,
    query: {
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: position,
      timeoutSeconds: WATCH_SECONDS,
    },
    accept: metadataOnly('PartialObjectMetadata'),
    timeoutMs: WATCH_SECONDS * 1250,
  };
  await client.exchange(request, async response => {
    if (from === undefined) {
      onChange();
    }
    const events = watchEvents<KubeObject>(
      response,
      client.transport.allowance,
      'pageWatches',
    );
    for await (const event of events) {
      position = event.object.metadata.resourceVersion || position;
      if (event.type !== 'BOOKMARK') {
        onChange();
      }
    }
  });
  return position;
}

/** Tells that objects of one type change, and keeps none of them. Runs until `signal` aborts, and never rejects. */
export async function watchChanges(
  watch: ChangeWatch,
  signal: AbortSignal,
): Promise<void> {
  let position: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    const startedAt = Date.now();
    let pauseMs = 0;
    try {
      const client = (await watch.connect()).withSignal(signal);
      position = await watchOnce(client, watch, position);
    } catch (error) {
      position = undefined;
      watch.onBlind();
      pauseMs = (error instanceof KubeApiError && error.retryAfterMs) || 0;
    }
    failures = Date.now() - startedAt < SHORTEST_WATCH_MS ? failures + 1 : 0;
    await sleep(
      Math.max(pauseMs, backoffMs(failures, 200, LONGEST_BACKOFF_MS)),
      signal,
    );
  }
}
