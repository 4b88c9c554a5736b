import { logFailure } from '../log.ts';
import type { Api } from './Api.ts';
import {
  type Kind,
  type KubeObject,
  type Metadata,
  pathOf,
} from './objects.ts';
import { type Page, Reflector } from './Reflector.ts';

const MAX_OBJECTS = 10_000;
const PAGE_SIZE = '100';

export interface InformerOptions {
  namespace?: string;
  query?: Record<string, string>;
  onlyMetadata?: boolean;
  /** By default, the object's name. */
  keyOf?(metadata: Metadata): string;
}

type Listener<T> = (key: string, before?: T, after?: T) => void;

function isNewer(version: string = '0', than: string = '0'): boolean {
  return BigInt(version) > BigInt(than);
}

/** A live copy of one kind of object. While its server is away, it keeps what it last saw. */
export class Informer<T extends KubeObject> {
  readonly api: Api;
  readonly kind: Kind;
  readonly #keyOf: (metadata: Metadata) => string;
  readonly #reflector: Reflector<T>;
  readonly #objects = new Map<string, T>();
  readonly #listeners: Array<Listener<T>> = [];
  readonly #listed = Promise.withResolvers<void>();

  constructor(api: Api, kind: Kind, options: InformerOptions = {}) {
    const { namespace, query, onlyMetadata, keyOf } = options;
    this.api = api;
    this.kind = kind;
    this.#keyOf = keyOf ?? (({ name }) => name);
    this.#reflector = new Reflector<T>(api, {
      path: pathOf(kind, { namespace }),
      query,
      onlyMetadata,
      list: page => this.#list(page),
      onEvent: (object, isDeleted) => this.#record(object, isDeleted),
    });
  }

  /** Whether the last list or watch has not failed. */
  get isCurrent(): boolean {
    return this.#reflector.resourceVersion !== undefined;
  }

  /** Resolves once the first list has come. */
  start(): Promise<void> {
    void this.#reflector.run();
    return this.#listed.promise;
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  entries(): Array<[string, T]> {
    return [...this.#objects];
  }

  list(): T[] {
    return [...this.#objects.values()];
  }

  onChange(listener: Listener<T>): void {
    this.#listeners.push(listener);
  }

  /** Stores the answer to a write, so that the next read need not wait for the watch. */
  observe(object: T): T {
    const seen = this.#reflector.resourceVersion;
    if (seen && isNewer(object.metadata.resourceVersion, seen)) {
      this.#record(object, false);
    }
    return object;
  }

  async #list(
    page: (query: Record<string, string>) => Promise<Page<T>>,
  ): Promise<string> {
    const found = new Map<string, T>();
    let metadata: Page<T>['metadata'] | undefined;
    do {
      const answer = await page({
        limit: PAGE_SIZE,
        continue: metadata?.continue ?? '',
      });
      for (const object of answer.items ?? []) {
        this.#put(found, this.#keyOf(object.metadata), object);
      }
      metadata = answer.metadata;
    } while (metadata.continue);
    const gone = this.entries().filter(([key]) => !found.has(key));
    gone.forEach(([key]) => this.#set(key, undefined));
    found.forEach((object, key) => this.#set(key, object));
    this.#listed.resolve();
    return metadata.resourceVersion;
  }

  #record(object: T, isDeleted: boolean): void {
    const key = this.#keyOf(object.metadata);
    const known = this.get(key)?.metadata.resourceVersion;
    if (isNewer(object.metadata.resourceVersion, known)) {
      this.#set(key, isDeleted ? undefined : object);
    }
  }

  #put(objects: Map<string, T>, key: string, object: T): boolean {
    if (objects.size >= MAX_OBJECTS && !objects.has(key)) {
      const message = `all beyond ${MAX_OBJECTS} are left out`;
      logFailure(`Watching ${this.kind.plural}`, new Error(message));
      return false;
    }
    delete object.metadata.managedFields;
    // kubectl's copy of a ConfigMap or Secret is as large as the data.
    if (!('spec' in object)) {
      delete object.metadata.annotations?.[
        'kubectl.kubernetes.io/last-applied-configuration'
      ];
    }
    objects.set(key, object);
    return true;
  }

  #set(key: string, object: T | undefined): void {
    const before = this.get(key);
    if (
      object ? this.#put(this.#objects, key, object) : this.#objects.delete(key)
    ) {
      this.#listeners.forEach(listener => listener(key, before, object));
    }
  }
}
