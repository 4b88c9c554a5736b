import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { logFailure } from '../log.ts';
import { type Api, ApiError, hasCode } from './Api.ts';
import type { KubeObject } from './objects.ts';

const WATCH_SECONDS = 120;
const WATCH_GRACE_MS = 10_000;
const MIN_PAUSE_MS = 100;
const MAX_PAUSE_MS = 5_000;
// The pause is this share of the outage so far, so a server that is starting is found soon.
const PAUSE_SHARE = 0.02;

export interface Page<T> {
  metadata: { resourceVersion: string; continue?: string };
  items: T[];
}

export interface ReflectorOptions<T> {
  path: string;
  query?: Record<string, string>;
  /** Asks for each object's metadata alone. */
  onlyMetadata?: boolean;
  /** Lists through `page`, and resolves to the resource version to watch from. */
  list(
    page: (query: Record<string, string>) => Promise<Page<T>>,
  ): Promise<string>;
  onEvent(object: T, isDeleted: boolean): void;
}

/** The list-and-watch loop. After any failure it lists again, since the server may have come back with other data. */
export class Reflector<T extends KubeObject> {
  /** That of the last list or event. Undefined while a list is due. */
  resourceVersion?: string;
  readonly #api: Api;
  readonly #options: ReflectorOptions<T>;

  constructor(api: Api, options: ReflectorOptions<T>) {
    this.#api = api;
    this.#options = options;
  }

  async run(): Promise<never> {
    for (let workedAt = Date.now(); ; ) {
      const startedAt = Date.now();
      try {
        this.resourceVersion ??= await this.#options.list(query =>
          this.#api.send('GET', this.#url(query), undefined, this.#as('List')),
        );
        await this.#watch(this.resourceVersion);
      } catch (error) {
        this.resourceVersion = undefined;
        if (!hasCode(error, 410)) {
          logFailure(`Watching ${this.#options.path}`, error);
        }
      }
      if (Date.now() - startedAt > MAX_PAUSE_MS) {
        workedAt = Date.now();
      }
      const pauseMs = MIN_PAUSE_MS + (Date.now() - workedAt) * PAUSE_SHARE;
      await sleep(Math.min(pauseMs, MAX_PAUSE_MS));
    }
  }

  #url(query: Record<string, string>): string {
    const { path, query: selectors } = this.#options;
    return `${path}?${new URLSearchParams({ ...selectors, ...query })}`;
  }

  #as(suffix: string = ''): Record<string, string> {
    const form = `;as=PartialObjectMetadata${suffix};g=meta.k8s.io;v=v1`;
    return {
      accept: `application/json${this.#options.onlyMetadata ? form : ''}`,
    };
  }

  async #watch(resourceVersion: string): Promise<void> {
    const url = this.#url({
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(WATCH_SECONDS),
      resourceVersion,
    });
    const input = await this.#api.stream(url, {
      headers: this.#as(),
      timeout: WATCH_SECONDS * 1000 + WATCH_GRACE_MS,
    });
    try {
      for await (const line of createInterface({ input })) {
        const { type, object } = JSON.parse(line);
        if (type === 'ERROR') {
          throw new ApiError(object.code, object.message);
        }
        if (type !== 'BOOKMARK') {
          this.#options.onEvent(object, type === 'DELETED');
        }
        this.resourceVersion = object.metadata.resourceVersion;
      }
    } finally {
      input.destroy();
    }
  }
}
