// A twin is the object on the host that stands for one in the cluster.
import {
  SOURCE_ANNOTATIONS,
  SYNCED_LABELS,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Context } from './Context.ts';
import type { Informer } from './kube/Informer.ts';
import { type KubeObject, type Metadata, pathOf } from './kube/objects.ts';
import type { WorkQueue } from './kube/WorkQueue.ts';
import { hashOf, hostName } from './names.ts';

/** On a twin: a hash of what the syncer last wrote. */
export const HASH_ANNOTATION = 'edgecluster.dev/synced-hash';

export function twinMetadata(
  { config }: Pick<Context, 'config'>,
  { metadata: source }: KubeObject,
  {
    name = hostName(source),
    labels,
    annotations,
  }: Partial<Pick<Metadata, 'name' | 'labels' | 'annotations'>> = {},
): Metadata {
  return {
    name,
    namespace: config.namespace,
    labels: { ...labels, [SYNCED_LABELS.synced]: 'true' },
    annotations: {
      ...annotations,
      [SOURCE_ANNOTATIONS.namespace]: source.namespace ?? '',
      [SOURCE_ANNOTATIONS.name]: source.name,
      [SOURCE_ANNOTATIONS.uid]: source.uid ?? '',
    },
  };
}

/** The object that a twin was made for. */
export function sourceOf({ metadata: { annotations = {} } }: KubeObject): {
  namespace: string;
  name: string;
  uid: string;
} {
  return {
    namespace: annotations[SOURCE_ANNOTATIONS.namespace] ?? '',
    name: annotations[SOURCE_ANNOTATIONS.name] ?? '',
    uid: annotations[SOURCE_ANNOTATIONS.uid] ?? '',
  };
}

/** Whether `twin` was made for this very object, and not for an earlier one of its name. */
export function isTwinOf(twin?: KubeObject, source?: KubeObject): boolean {
  return Boolean(twin && sourceOf(twin).uid === source?.metadata.uid);
}

/** Creates or replaces a twin, unless it is as `wanted` already. */
export async function ensureTwin<T extends KubeObject>(
  twins: Informer<T>,
  wanted: T,
): Promise<T> {
  const { api, kind } = twins;
  const live = twins.get(wanted.metadata.name);
  const hash = hashOf(wanted);
  if (live?.metadata.annotations?.[HASH_ANNOTATION] === hash) {
    return live;
  }
  const metadata = {
    ...wanted.metadata,
    annotations: { ...wanted.metadata.annotations, [HASH_ANNOTATION]: hash },
    resourceVersion: live?.metadata.resourceVersion,
  };
  const object = {
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    ...wanted,
    metadata,
  };
  const stored = await (live
    ? api.send<T>('PUT', pathOf(kind, metadata), object)
    : api.create<T>(kind, object));
  // Only a spec is of use later. A Secret's data must not stay in memory.
  return twins.observe(
    'spec' in stored ? stored : ({ metadata: stored.metadata } as T),
  );
}

export async function removeTwin<T extends KubeObject>(
  twins: Informer<T>,
  key: string,
): Promise<void> {
  const twin = twins.get(key);
  if (twin && !twin.metadata.deletionTimestamp) {
    await twins.api.delete(twins.kind, twin);
  }
}

type Followed = Pick<Informer<KubeObject>, 'entries'> & {
  onChange(listener: (key: string) => void): void;
};

/** Queues each key of these informers, now and whenever its object changes. Resolves once each has been tried. */
export async function follow(
  queue: WorkQueue,
  ...informers: Followed[]
): Promise<void> {
  informers.forEach(informer => informer.onChange(key => queue.add(key)));
  await Promise.allSettled(
    informers.flatMap(each => each.entries().map(([key]) => queue.run(key))),
  );
}
