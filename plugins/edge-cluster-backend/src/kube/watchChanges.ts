import { z } from 'zod';
import { backoffMs, sleep } from '../util/timing';
import { checked } from '../util/untrusted';
import { KubeApiError } from './KubeApiError';
import type { KubeClient } from './KubeClient';
import { resourcePath, ResourceType } from './objects';
import { watchOnce } from './watchOnce';

const WATCH_SECONDS = 60;
const MIN_WATCH_MS = 1_000;
const MAX_BACKOFF_MS = 10_000;

const listSchema = z.object({
  metadata: z.object({ resourceVersion: z.string().min(1).max(128) }),
});

export interface ChangeWatch {
  type: ResourceType;
  /** Called before each attempt, since a tenant's address can change. */
  connect(): Promise<KubeClient>;
  /** Something has changed, or may have while nothing was watching. */
  onChange(): void;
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

/** Tells that objects of one type change, and keeps none of them. Runs until `signal` aborts, and never rejects. */
export async function watchChanges(
  watch: ChangeWatch,
  signal: AbortSignal,
): Promise<void> {
  const path = resourcePath(watch.type);
  let position: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    const startedAt = Date.now();
    let pauseMs = 0;
    try {
      const client = (await watch.connect()).withSignal(signal);
      position = await watchOnce(client, {
        request: { path, accept: metadataOnly('PartialObjectMetadata') },
        from: position ?? (await currentVersion(client, path)),
        seconds: WATCH_SECONDS,
        onOpen: position === undefined ? watch.onChange : undefined,
        onEvent: watch.onChange,
      });
    } catch (error) {
      position = undefined;
      pauseMs = (error instanceof KubeApiError && error.retryAfterMs) || 0;
    }
    failures = Date.now() - startedAt < MIN_WATCH_MS ? failures + 1 : 0;
    await sleep(
      Math.max(pauseMs, backoffMs(failures, 200, MAX_BACKOFF_MS)),
      signal,
    );
  }
}
