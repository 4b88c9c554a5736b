import { backoffMs, sleep } from '../util/timing';
import { isKubeError, KubeApiError } from './KubeApiError';
import type { KubeClient } from './KubeClient';
import type { KubeObject } from './objects';
import type { KubeRequest } from './transport';
import { type WatchEvent, watchEvents } from './watchEvents';

export interface ReflectorOptions<T> {
  /** Called before each attempt, since a tenant's address can change. */
  connect(): Promise<KubeClient>;
  /** Lists, and resolves to the resource version to watch from. */
  list(client: KubeClient): Promise<string | undefined>;
  request: Pick<KubeRequest, 'path' | 'query' | 'accept'>;
  /** How long the server is asked to keep one watch open. */
  watchSeconds?: number;
  /** A watch that stays open this much longer has gone silent. By default, a quarter longer. */
  graceMs?: number;
  /** The part of a tenant's budget that pays for the events. */
  bucket?: 'watches' | 'viewWatches';
  onOpen?(): void;
  /** Bookmarks are left out. An error that it throws fails the watch. */
  onEvent(event: WatchEvent<T>): void;
  onFailure?(error: Error): void;
  /** An attempt has ended within a second, with or without an error. */
  onEarlyEnd?(): void;
}

const MIN_WATCH_MS = 1_000;
const MAX_BACKOFF_MS = 5_000;

/** A server that was away may come back restored to an earlier state, and a watch from its future stays silent. */
function canResumeAfter(error: unknown): boolean {
  return (
    error instanceof KubeApiError &&
    error.httpCode < 500 &&
    !isKubeError(error, 404, 410)
  );
}

/** The list-and-watch loop, named as in client-go. It resumes a watch where it can, and otherwise lists again. */
export class Reflector<T extends KubeObject> {
  /** That of the last list or event. Undefined while a list is due. */
  resourceVersion?: string;

  constructor(private readonly options: ReflectorOptions<T>) {}

  /** Runs until `signal` aborts, and never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    const { connect, list, onFailure, onEarlyEnd } = this.options;
    for (let earlyEnds = 0; !signal.aborted; ) {
      const startedAt = Date.now();
      let retryAfterMs = 0;
      try {
        const client = (await connect()).withSignal(signal);
        this.resourceVersion ??= await list(client);
        await this.watch(client);
      } catch (error) {
        if (signal.aborted) {
          return;
        }
        if (!canResumeAfter(error)) {
          this.resourceVersion = undefined;
        }
        retryAfterMs = error instanceof KubeApiError ? error.retryAfterMs : 0;
        onFailure?.(error as Error);
      }
      earlyEnds = Date.now() - startedAt < MIN_WATCH_MS ? earlyEnds + 1 : 0;
      if (earlyEnds > 0) {
        onEarlyEnd?.();
      }
      const pauseMs = backoffMs(earlyEnds, 100, MAX_BACKOFF_MS);
      await sleep(Math.max(retryAfterMs, pauseMs), signal);
    }
  }

  private watch(client: KubeClient): Promise<void> {
    const { request, watchSeconds = 60, graceMs, bucket } = this.options;
    const query = {
      ...request.query,
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: this.resourceVersion,
      timeoutSeconds: watchSeconds,
    };
    const timeoutMs = watchSeconds * 1000 + (graceMs ?? watchSeconds * 250);
    return client.exchange({ ...request, query, timeoutMs }, async body => {
      this.options.onOpen?.();
      for await (const event of watchEvents<T>(body, client.budget, bucket)) {
        if (event.type !== 'BOOKMARK') {
          this.options.onEvent(event);
        }
        this.resourceVersion =
          event.object.metadata.resourceVersion || this.resourceVersion;
      }
    });
  }
}
