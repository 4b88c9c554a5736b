import { estimateBytes } from '../util/json';
import { MIB } from '../util/units';
import { isKubeError } from './KubeApiError';
import type { KubeClient, ListOptions } from './KubeClient';
import {
  type KubeObject,
  type ObjectName,
  resourcePath,
  type ResourceType,
} from './objects';
import { itemsOf, readList } from './readList';
import { Reflector } from './Reflector';
import type { KubeRequest } from './transport';

export interface ObjectCacheOptions<T> extends ListOptions {
  client: KubeClient;
  type: ResourceType;
  /** Runs before each list. If it fails, the list counts as failed. */
  beforeList?: (client: KubeClient) => Promise<void>;
  /** Keeps only what is needed of an object. */
  trim?: (object: T) => T;
  onChange?: (before: T | undefined, after: T | undefined) => void;
  /** Called when the cache becomes current, and when it goes out of date. */
  onHealthChange?: () => void;
  maxObjects?: number;
  /** The memory that the trimmed objects may take, in bytes. */
  maxWeight?: number;
  /** How long the server is asked to keep one watch open. */
  watchSeconds?: number;
}

/** Resource versions of one resource are ordered integers. */
function isNewer(version: string, than: string): boolean {
  return version.length === than.length
    ? version > than
    : version.length > than.length;
}

/** A copy of some objects that a list and a watch keep current, through any failure of either. */
export class ObjectCache<T extends KubeObject> {
  private readonly byNamespace = new Map<string, Map<string, T>>();
  private readonly reflector: Reflector<T>;
  private size = 0;
  private bytes = 0;
  private failure?: Error = new Error('the first list has not arrived yet');
  private health: 'starting' | 'current' | 'failing' = 'starting';
  private listed = false;
  private readonly attempted = Promise.withResolvers<void>();

  /** Resolves once the first list has succeeded or failed. */
  readonly firstAttempt: Promise<void> = this.attempted.promise;

  constructor(private readonly options: ObjectCacheOptions<T>) {
    const { type, namespace, labelSelector, fieldSelector } = options;
    const request = {
      path: resourcePath(type, { namespace }),
      query: { labelSelector, fieldSelector },
    };
    this.reflector = new Reflector<T>({
      connect: async () => options.client,
      list: client => this.relist(client, request),
      request,
      watchSeconds: options.watchSeconds,
      onOpen: () => this.setFailure(undefined),
      onEvent: ({ type: change, object }) =>
        change === 'DELETED' ? this.remove(object) : this.storeIfNewer(object),
      // An expired watch is routine, and is followed by a list at once.
      onFailure: error => isKubeError(error, 410) || this.setFailure(error),
    });
  }

  /** Why the contents may be out of date, or undefined if they are current. */
  get error(): Error | undefined {
    return this.failure;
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

  all(): T[] {
    return [...this.byNamespace.values()].flatMap(group => [...group.values()]);
  }

  list(namespace?: string): T[] {
    return namespace === undefined
      ? this.all()
      : [...(this.byNamespace.get(namespace)?.values() ?? [])];
  }

  /** Stores the result of a write, so that the next read need not wait for the watch event. */
  observe(object: T): void {
    const seen = this.reflector.resourceVersion;
    if (seen !== undefined && isNewer(object.metadata.resourceVersion, seen)) {
      this.storeIfNewer(object);
    }
  }

  /** Keeps the cache current until `signal` aborts. Never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    await this.reflector.run(signal);
    this.attempted.resolve();
  }

  private async relist(
    client: KubeClient,
    request: KubeRequest,
  ): Promise<string | undefined> {
    const { type, beforeList, maxWeight } = this.options;
    const what = `list of ${type.plural}`;
    let count = 0;
    await beforeList?.(client);
    const { rows, resourceVersion } = await readList(client, {
      what,
      request,
      maxBytes: maxWeight,
      rowsOf: page => {
        const items = itemsOf(page.items, what) as T[];
        count += items.length;
        this.assertRoom(count);
        return items.map(item => this.trim(item));
      },
    });
    const uids = new Set(rows.map(({ metadata }) => metadata.uid));
    this.all()
      .filter(({ metadata }) => !uids.has(metadata.uid))
      .forEach(object => this.remove(object));
    rows.forEach(object => this.store(object));
    return resourceVersion;
  }

  private setFailure(failure: Error | undefined): void {
    const before = this.health;
    this.health = failure ? 'failing' : 'current';
    this.failure = failure;
    this.listed ||= !failure;
    this.attempted.resolve();
    if (this.health !== before) {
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

  /** Counts a change against the bounds, and throws without counting it if it would exceed one. */
  private account(before?: T, after?: T): void {
    const { maxWeight: max, type } = this.options;
    const size = this.size + (after ? 1 : 0) - (before ? 1 : 0);
    const added = max ? estimateBytes(after) - estimateBytes(before) : 0;
    this.assertRoom(size);
    if (max && this.bytes + added > max) {
      throw new Error(`its ${type.plural} take more than ${max / MIB} MiB`);
    }
    this.size = size;
    this.bytes += added;
  }

  private storeIfNewer(object: T): void {
    const known = this.get(object.metadata)?.metadata.resourceVersion;
    if (!known || isNewer(object.metadata.resourceVersion, known)) {
      this.store(this.trim(object));
    }
  }

  private store(object: T): void {
    const { name, namespace = '', resourceVersion } = object.metadata;
    const before = this.get(object.metadata);
    if (before?.metadata.resourceVersion === resourceVersion) {
      return;
    }
    this.account(before, object);
    const group = this.byNamespace.get(namespace) ?? new Map<string, T>();
    this.byNamespace.set(namespace, group.set(name, object));
    this.options.onChange?.(before, object);
  }

  private remove({ metadata }: T): void {
    const { name, namespace = '', uid } = metadata;
    const group = this.byNamespace.get(namespace);
    const before = group?.get(name);
    if (!group || !before || before.metadata.uid !== uid) {
      return;
    }
    this.account(before);
    group.delete(name);
    if (group.size === 0) {
      this.byNamespace.delete(namespace);
    }
    this.options.onChange?.(before, undefined);
  }
}
