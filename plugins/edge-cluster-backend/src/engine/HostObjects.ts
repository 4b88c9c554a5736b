import type { V1Node } from '@kubernetes/client-node';
import { converge, trimManagedFields } from '../kube/converge';
import { despiteQuotaRace } from '../kube/despiteQuotaRace';
import { ignoreStatus } from '../kube/KubeApiError';
import type { DeleteOptions, KubeClient } from '../kube/KubeClient';
import { ObjectCache } from '../kube/ObjectCache';
import {
  hasCondition,
  Kinds,
  KubeObject,
  Manifest,
  ObjectName,
  resourcePath,
  ResourceType,
  Stored,
} from '../kube/objects';
import {
  MANAGED_SELECTOR,
  OWNER_NAME_ANNOTATION,
  PODS_OF_ANNOTATION,
} from '../model/names';
import { mergePatch, sameJson } from '../util/json';

const WATCHED: ResourceType[] = [
  Kinds.Namespace,
  Kinds.Secret,
  Kinds.Service,
  Kinds.StatefulSet,
  Kinds.Pod,
  Kinds.PersistentVolumeClaim,
  Kinds.NetworkPolicy,
  Kinds.ResourceQuota,
  Kinds.LimitRange,
  Kinds.PodDisruptionBudget,
];

export interface HostObjectsListener {
  /** Something in this cluster's namespace, or the namespace itself, has changed. */
  onClusterChange(name: string): void;
  /** Something that any cluster may depend on has changed. */
  onHostChange(): void;
}

function trimNode(node: Stored<V1Node>): Stored<V1Node> {
  const { name, uid, resourceVersion, creationTimestamp } = node.metadata;
  const conditions = hasCondition(node, 'Ready')
    ? [{ type: 'Ready', status: 'True' }]
    : [];
  return {
    metadata: { name, uid, resourceVersion, creationTimestamp },
    spec: { podCIDRs: node.spec?.podCIDRs },
    status: { addresses: node.status?.addresses, conditions },
  };
}

/** The status of a quota or a budget changes with each object that it counts, and calls for no work. */
function isRecount(
  type: ResourceType,
  versions: Array<KubeObject | undefined>,
): boolean {
  if (type !== Kinds.ResourceQuota && type !== Kinds.PodDisruptionBudget) {
    return false;
  }
  const [before, after] = versions.map(quota =>
    mergePatch(quota, { status: null, metadata: { resourceVersion: null } }),
  );
  return sameJson(before, after);
}

/** The leader's live copy of all that clusters own on one host. A read rejects while its copy is not current. */
export class HostObjects {
  private readonly caches = new Map<ResourceType, ObjectCache<KubeObject>>();
  private readonly systemNamespace: ObjectCache<KubeObject>;
  private nodeCache?: ObjectCache<Stored<V1Node>>;

  constructor(
    readonly client: KubeClient,
    systemNamespace: string,
    private readonly listener: HostObjectsListener,
    private readonly signal: AbortSignal,
  ) {
    for (const type of WATCHED) {
      const cache = new ObjectCache<KubeObject>({
        client,
        type,
        labelSelector: MANAGED_SELECTOR,
        trim: trimManagedFields,
        onChange: (...versions) => {
          if (!isRecount(type, versions)) {
            versions.forEach(object => object && this.report(object));
          }
        },
        onHealthChange: () => listener.onHostChange(),
      });
      this.caches.set(type, cache);
      void cache.run(signal);
    }
    this.systemNamespace = new ObjectCache<KubeObject>({
      client,
      type: Kinds.Namespace,
      fieldSelector: `metadata.name=${systemNamespace}`,
      onChange: (_, after) =>
        after?.metadata.deletionTimestamp && listener.onHostChange(),
    });
    void this.systemNamespace.run(signal);
  }

  get isSystemNamespaceDeleted(): boolean {
    return this.systemNamespace
      .list()
      .some(({ metadata }) => metadata.deletionTimestamp);
  }

  async get<Model>(
    type: ResourceType,
    name: ObjectName,
  ): Promise<Stored<Model> | undefined> {
    return (await this.cacheOf(type).current()).get(name) as
      | Stored<Model>
      | undefined;
  }

  /** Also finds an object that has lost our label, or that the watch has not shown yet. */
  async find<Model>(
    type: ResourceType,
    name: ObjectName,
  ): Promise<Stored<Model> | undefined> {
    return (
      (await this.get<Model>(type, name)) ??
      this.client.get<Stored<Model>>(type, name)
    );
  }

  /** Without a namespace, it lists those in all. */
  async list<Model>(
    type: ResourceType,
    namespace?: string,
  ): Promise<Array<Stored<Model>>> {
    return (await this.cacheOf(type).current()).list(namespace) as Array<
      Stored<Model>
    >;
  }

  /** Makes the object what `desired` says, and writes nothing if it already is. */
  async ensure<Model>(desired: Manifest): Promise<Stored<Model>> {
    // The object is read again on each try, since a stale write to the quota itself fails with the same error.
    const object = await despiteQuotaRace(async () =>
      converge(
        this.client,
        desired,
        await this.get<Model>(desired.type, desired.metadata),
      ),
    );
    this.cacheOf(desired.type).observe(object);
    return object;
  }

  /** Fails if the object exists. */
  async create<Model>(desired: Manifest): Promise<Stored<Model>> {
    const object = await despiteQuotaRace(() =>
      this.client.create<Stored<Model>>(desired),
    );
    this.cacheOf(desired.type).observe(object);
    return object;
  }

  /** Deletes an object. With a `uid`, a newer object of the same name is left alone. */
  async remove(
    type: ResourceType,
    target: ObjectName & { uid?: string },
    options?: DeleteOptions,
  ): Promise<void> {
    const { uid, deletionTimestamp } =
      (await this.get(type, target))?.metadata ?? {};
    if (uid && !deletionTimestamp && uid === (target.uid ?? uid)) {
      await ignoreStatus(
        409,
        this.client.delete(type, { ...target, uid }, options),
      );
    }
  }

  async patch<Model>(
    type: ResourceType,
    name: ObjectName,
    patch: object,
  ): Promise<Stored<Model>> {
    const object = await despiteQuotaRace(() =>
      this.client.patch<Stored<Model>>(resourcePath(type, name), patch),
    );
    this.cacheOf(type).observe(object);
    return object;
  }

  /** The host's Nodes, which are watched from the first call on. */
  async nodes(): Promise<Array<Stored<V1Node>>> {
    if (!this.nodeCache) {
      this.nodeCache = new ObjectCache<Stored<V1Node>>({
        client: this.client,
        type: Kinds.Node,
        trim: trimNode,
        onChange: (before, after) => {
          if (
            !sameJson(
              [before?.spec, before?.status],
              [after?.spec, after?.status],
            )
          ) {
            this.listener.onHostChange();
          }
        },
      });
      void this.nodeCache.run(this.signal);
    }
    return (await this.nodeCache.current()).list();
  }

  private report(object: KubeObject): void {
    const { namespace: name } = object.metadata;
    const namespaces = this.cacheOf(Kinds.Namespace);
    const home = name ? namespaces.get({ name }) : object;
    const first = home?.metadata.annotations?.[PODS_OF_ANNOTATION];
    const namespace = first ? namespaces.get({ name: first }) : home;
    // The Secret of a `credentials` entry is outside the cluster's namespace, and names the cluster itself.
    const cluster = (namespace ?? object).metadata.annotations?.[
      OWNER_NAME_ANNOTATION
    ];
    if (cluster) {
      this.listener.onClusterChange(cluster);
    }
  }

  private cacheOf(type: ResourceType): ObjectCache<KubeObject> {
    const cache = this.caches.get(type);
    if (!cache) {
      throw new Error(`${type.plural} are not watched`);
    }
    return cache;
  }
}
