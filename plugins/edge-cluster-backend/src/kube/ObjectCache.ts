import { estimateBytes } from '../util/json';
import { backoffMs, sleep } from '../util/timing';
import { isKubeError, KubeApiError } from './KubeApiError';
import type { KubeClient, ListOptions } from './KubeClient';
import { KubeObject, ObjectName, resourcePath, ResourceType } from './objects';
import { itemsOf, readList } from './readList';
import { MIB } from './TenantBudget';
import { watchEvents } from './watchEvents';

export interface ObjectCacheOptions<T> extends ListOptions {
  client: KubeClient;
  type: ResourceType;
  /** Runs before each list. Its failure counts as the list's. */
  beforeList?: (client: KubeClient) => Promise<void>;
  /** Keeps only what is needed of an object. */
  trim?: (object: T) => T;
  onChange?: (before: T | undefined, after: T | undefined) => void;
  /** Called when the cache becomes current, and when it stops being so. */
  onHealthChange?: () => void;
  maxObjects?: number;
  /** The memory that the trimmed objects may take, in bytes. */
  maxWeight?: number;
  /** How long one watch lasts. A server that lets it run a quarter longer has gone silent. */
  watchSeconds?: number;
}

const MAX_BACKOFF_MS = 5_000;
const MIN_WATCH_MS = 1_000;

/** Resource versions of one resource are ordered integers. */
function isNewer(version: string, than: string): boolean {
  return version.length === than.length
    ? version > than
    : version.length > than.length;
}

/** A copy of some objects that a list and a watch keep current, through any failure of either. */
export class ObjectCache<T extends KubeObject> {
  private readonly byNamespace = new Map<string, Map<string, T>>();
  private size = 0;
  private weight = 0;
  private position?: string;
  private failure?: Error;
  private listed = false;
  private endFirstAttempt: () => void = () => {};

  /** Resolves once the first list has succeeded or failed. */
  readonly firstAttempt = new Promise<void>(resolve => {
    this.endFirstAttempt = resolve;
  });

  constructor(private readonly options: ObjectCacheOptions<T>) {}

  /** Why the contents may be out of date, or undefined if they are current. */
  get error(): Error | undefined {
    return (
      this.failure ??
      (this.listed
        ? undefined
        : new Error('the first list has not arrived yet'))
    );
  }

  get hasListed(): boolean {
    return this.listed;
  }

  /** Resolves if the contents are current, and rejects with the cause if they are not. */
  async current(): Promise<this> {
    await this.firstAttempt;
    if (this.error) {
      throw this.error;
    }
    return this;
  }

  get({ name, namespace = '' }: ObjectName): T | undefined {
    return this.byNamespace.get(namespace)?.get(name);
  }

  list(namespace?: string): T[] {
    const groups =
      namespace === undefined
        ? [...this.byNamespace.values()]
        : [this.byNamespace.get(namespace)];
    return groups.flatMap(group => [...(group?.values() ?? [])]);
  }

  /** Takes in the answer to a write, so that the next read sees it before the watch does. */
  observe(object: T): void {
    if (
      this.position !== undefined &&
      isNewer(object.metadata.resourceVersion, this.position)
    ) {
      this.storeIfNewer(object);
    }
  }

  /** Keeps the cache current until `signal` aborts. Never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    const client = this.options.client.withSignal(signal);
    let failures = 0;
    while (!signal.aborted) {
      const startedAt = Date.now();
      let pauseMs = 0;
      try {
        if (this.position === undefined) {
          await this.options.beforeList?.(client);
          await this.relist(client);
        }
        await this.watch(client);
      } catch (error) {
        pauseMs = this.noteFailure(error as Error, signal);
      }
      failures = Date.now() - startedAt < MIN_WATCH_MS ? failures + 1 : 0;
      await sleep(
        Math.max(pauseMs, backoffMs(failures, 100, MAX_BACKOFF_MS)),
        signal,
      );
    }
    this.endFirstAttempt();
  }

  /** Returns how long the server asked us to stay away. */
  private noteFailure(error: Error, signal: AbortSignal): number {
    const expired = isKubeError(error, 410);
    // A server that was away may come back restored to an earlier state, and a watch from its future stays silent.
    const wasAway = !(error instanceof KubeApiError && error.httpCode < 500);
    if (expired || wasAway || isKubeError(error, 404)) {
      this.position = undefined;
    }
    if (!expired && !signal.aborted) {
      this.setFailure(error);
    }
    return (error instanceof KubeApiError && error.retryAfterMs) || 0;
  }

  private async relist(client: KubeClient): Promise<void> {
    const { type, namespace, labelSelector, fieldSelector } = this.options;
    const what = `list of ${type.plural}`;
    let count = 0;
    let position: string | undefined;
    const objects = await readList(client, {
      what,
      request: {
        path: resourcePath(type, { namespace }),
        query: { labelSelector, fieldSelector },
      },
      heaviest: this.options.maxWeight,
      rowsOf: page => {
        const items = itemsOf(page.items, what) as T[];
        count += items.length;
        this.assertRoom(count);
        position = page.metadata?.resourceVersion;
        return items.map(item => this.trim(item));
      },
    });
    const listed = new Map(
      objects.map(object => [object.metadata.uid, object]),
    );
    this.list()
      .filter(object => !listed.has(object.metadata.uid))
      .forEach(object => this.remove(object));
    listed.forEach(object => this.store(object));
    this.position = position;
  }

  private async watch(client: KubeClient): Promise<void> {
    const {
      type,
      namespace,
      labelSelector,
      fieldSelector,
      watchSeconds = 60,
    } = this.options;
    const query = {
      labelSelector,
      fieldSelector,
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion: this.position,
      timeoutSeconds: watchSeconds,
    };
    const request = {
      path: resourcePath(type, { namespace }),
      query,
      timeoutMs: watchSeconds * 1250,
    };
    await client.exchange(request, async response => {
      this.setFailure(undefined);
      const events = watchEvents<T>(response, client.transport.allowance);
      for await (const { type: change, object } of events) {
        if (change === 'DELETED') {
          this.remove(object);
        } else if (change !== 'BOOKMARK') {
          this.storeIfNewer(object);
        }
        this.position = object.metadata.resourceVersion;
      }
    });
  }

  private setFailure(failure: Error | undefined): void {
    const changed =
      Boolean(failure) !== Boolean(this.failure) || (!failure && !this.listed);
    this.failure = failure;
    this.listed ||= !failure;
    this.endFirstAttempt();
    if (changed) {
      this.options.onHealthChange?.();
    }
  }

  private trim(object: T): T {
    return this.options.trim?.(object) ?? object;
  }

  private assertRoom(size: number): void {
    const { maxObjects = 100_000, type } = this.options;
    if (size > maxObjects) {
      throw new Error(`there are more than ${maxObjects} ${type.plural}`);
    }
  }

  private reweigh(before: T | undefined, after: T | undefined): void {
    const { maxWeight, type } = this.options;
    if (maxWeight !== undefined) {
      const weight = this.weight + estimateBytes(after) - estimateBytes(before);
      if (weight > maxWeight) {
        throw new Error(
          `its ${type.plural} take more than ${maxWeight / MIB} MiB`,
        );
      }
      this.weight = weight;
    }
  }

  private storeIfNewer(object: T): void {
    const known = this.get(object.metadata);
    if (
      !known ||
      isNewer(object.metadata.resourceVersion, known.metadata.resourceVersion)
    ) {
      this.store(this.trim(object));
    }
  }

  private store(object: T): void {
    const { name, namespace = '', resourceVersion } = object.metadata;
    const before = this.get(object.metadata);
    if (before?.metadata.resourceVersion === resourceVersion) {
      return;
    }
    const size = this.size + (before ? 0 : 1);
    this.assertRoom(size);
    this.reweigh(before, object);
    this.size = size;
    this.byNamespace.set(
      namespace,
      (this.byNamespace.get(namespace) ?? new Map<string, T>()).set(
        name,
        object,
      ),
    );
    this.options.onChange?.(before, object);
  }

  private remove({ metadata }: T): void {
    const { name, namespace = '', uid } = metadata;
    const group = this.byNamespace.get(namespace);
    const before = group?.get(name);
    if (!group || !before || before.metadata.uid !== uid) {
      return;
    }
    this.reweigh(before, undefined);
    group.delete(name);
    this.size--;
    if (group.size === 0) {
      this.byNamespace.delete(namespace);
    }
    this.options.onChange?.(before, undefined);
  }
}
