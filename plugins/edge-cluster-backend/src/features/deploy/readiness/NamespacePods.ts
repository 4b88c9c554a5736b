import { z } from 'zod';
import type { KubeClient } from '../../../kube/KubeClient';
import { groupKind, Kinds, ResourceType } from '../../../kube/objects';
import { clipped, listOf, optionalTime } from '../../../util/untrusted';
import { RETRY_MS } from './Circumstances';
import {
  conditionsSchema,
  lenient,
  type Live,
  managedFieldsSchema,
  readyAtOf,
  timeOf,
} from './Live';

const REVISION = 'deployment.kubernetes.io/revision';
// The reasons of the Events with which the Cluster Autoscaler and Karpenter promise a pod a node.
const NODE_PROMISED = ['TriggeredScaleUp', 'Nominated'];
const words = clipped(400).optional().catch(undefined);

const runSchema = z
  .object({
    reason: words,
    message: words,
    exitCode: z.int().optional(),
    startedAt: optionalTime,
    finishedAt: optionalTime,
  })
  .optional();
const stateSchema = lenient({ waiting: runSchema, terminated: runSchema });
const containersSchema = listOf(
  z.object({
    name: clipped(),
    ready: z.boolean().catch(false),
    restartCount: z.int().catch(0),
    state: stateSchema,
    lastState: stateSchema,
  }),
  20,
);
const metadataSchema = z.object({
  name: clipped(),
  uid: clipped(),
  deletionTimestamp: optionalTime,
  ownerReferences: listOf(z.object({ uid: clipped() }), 5),
  annotations: lenient({ [REVISION]: words }),
  labels: lenient({
    'controller-revision-hash': words,
    'pod-template-generation': words,
  }),
});
const podSchema = z.object({
  metadata: metadataSchema.extend({ managedFields: managedFieldsSchema }),
  spec: lenient({
    volumes: listOf(
      lenient({ persistentVolumeClaim: lenient({ claimName: words }) }),
      50,
    ).catch([]),
  }),
  status: lenient({
    phase: words,
    reason: words,
    message: words,
    conditions: conditionsSchema,
    initContainerStatuses: containersSchema,
    containerStatuses: containersSchema,
  }),
});
const replicaSetSchema = z.object({ metadata: metadataSchema });
const claimSchema = z.object({
  metadata: metadataSchema,
  status: lenient({ phase: words }),
});
const warningSchema = z.object({
  involvedObject: z.object({ uid: clipped() }),
  reason: clipped(),
  message: clipped(400),
  firstTimestamp: optionalTime,
  lastTimestamp: optionalTime,
});

export type Pod = z.infer<typeof podSchema>;
export type Warning = z.infer<typeof warningSchema>;

/** The kinds whose readiness is that of their pods. */
export function hasPods(type: ResourceType): boolean {
  return /^(Pod|ReplicationController|Job\.batch|(Deployment|(Stateful|Daemon|Replica)Set)\.apps)$/.test(
    groupKind(type),
  );
}

/** A pod that has no owner stands for itself. */
function ownerOf({ metadata }: z.infer<typeof replicaSetSchema>): string {
  return metadata.ownerReferences[0]?.uid ?? metadata.uid;
}

/** The pods of one namespace, their claims and the Events about them, each listed at most once. */
export class NamespacePods {
  /** Each list's rows, by the UID of their owner or of the object that they are about. */
  private readonly lists = new Map<string, Promise<Map<string, unknown[]>>>();
  private latestHelp?: Array<{ owner: string; at: number }>;

  constructor(
    private readonly client: KubeClient,
    private readonly namespace: string | undefined,
  ) {}

  /** The pods that run a workload's present template. A former template's pods say nothing about it. */
  async of(type: ResourceType, { metadata, status }: Live): Promise<Pod[]> {
    const owned = await this.pods();
    const pods = owned.get(await this.creatorOf(type, metadata)) ?? [];
    const generation =
      metadata.annotations['deprecated.daemonset.template.generation'];
    return pods.filter(
      ({ metadata: { labels, deletionTimestamp } }) =>
        !deletionTimestamp &&
        (type.kind !== 'StatefulSet' ||
          labels['controller-revision-hash'] === status.updateRevision) &&
        (type.kind !== 'DaemonSet' ||
          labels['pod-template-generation'] === generation),
    );
  }

  /** When a pod of another workload last became ready or completed. */
  async lastHelpFor(pod: Pod): Promise<number> {
    const timeOfHelp = ({ status }: Pod): number =>
      status.phase === 'Succeeded'
        ? timeOf(
            status.conditions.find(({ type }) => type === 'Ready')
              ?.lastTransitionTime,
          )
        : readyAtOf(status.conditions);
    this.latestHelp ??= [...(await this.pods())]
      .map(([owner, pods]) => ({
        owner,
        at: pods.reduce((at, each) => Math.max(at, timeOfHelp(each)), 0),
      }))
      .sort((a, b) => b.at - a.at);
    return this.latestHelp.find(({ owner }) => owner !== ownerOf(pod))?.at ?? 0;
  }

  /** The UID of what creates a workload's present pods. For a Deployment, that is its newest ReplicaSet. */
  async creatorOf(
    type: ResourceType,
    { uid = '', annotations }: Live['metadata'],
  ): Promise<string> {
    if (type.kind !== 'Deployment') {
      return uid;
    }
    const sets = await this.list(Kinds.ReplicaSet, replicaSetSchema, ownerOf);
    const newest = sets
      .get(uid)
      ?.find(
        set => set.metadata.annotations[REVISION] === annotations[REVISION],
      );
    return newest?.metadata.uid ?? '';
  }

  /** Whether another pod is about to free its share, or an autoscaler is adding a node for this one. */
  async isRoomComing({ metadata }: Pod): Promise<boolean> {
    const all = [...(await this.pods()).values()].flat();
    return (
      // A pod's deletionTimestamp is the end of its grace period.
      all.some(
        each => timeOf(each.metadata.deletionTimestamp) + RETRY_MS > Date.now(),
      ) ||
      (await this.eventsAbout(metadata.uid, 'Normal')).some(({ reason }) =>
        NODE_PROMISED.includes(reason),
      )
    );
  }

  async unboundClaimsOf({
    spec,
    status,
  }: Pod): Promise<Array<{ name: string; uid: string }>> {
    const names = spec.volumes.flatMap(
      ({ persistentVolumeClaim }) => persistentVolumeClaim.claimName ?? [],
    );
    if (names.length === 0 || status.phase !== 'Pending') {
      return [];
    }
    const claims = await this.list(
      Kinds.PersistentVolumeClaim,
      claimSchema,
      ({ metadata }) => metadata.name,
    );
    return names
      .flatMap(name => claims.get(name) ?? [])
      .filter(claim => claim.status.phase === 'Pending')
      .map(({ metadata }) => metadata);
  }

  /** Newest first. */
  async warningsAbout(uid: string): Promise<Warning[]> {
    return (await this.eventsAbout(uid, 'Warning')).sort(
      (a, b) => timeOf(b.lastTimestamp) - timeOf(a.lastTimestamp),
    );
  }

  private async eventsAbout(uid: string, type: string): Promise<Warning[]> {
    const events = await this.list(
      Kinds.Event,
      warningSchema,
      ({ involvedObject }) => involvedObject.uid,
      `type=${type}`,
    );
    return events.get(uid) ?? [];
  }

  private pods(): Promise<Map<string, Pod[]>> {
    return this.list(Kinds.Pod, podSchema, ownerOf);
  }

  private list<Row>(
    type: ResourceType,
    schema: z.ZodType<Row>,
    keyOf: (row: Row) => string,
    fieldSelector?: string,
  ): Promise<Map<string, Row[]>> {
    const { client, lists, namespace } = this;
    const key = `${type.kind} ${fieldSelector}`;
    const groups =
      lists.get(key) ??
      client
        .listAs(type, { namespace, fieldSelector }, item => {
          const { data } = schema.safeParse(item);
          return data ? [data] : [];
        })
        .then(rows => Map.groupBy(rows, keyOf));
    lists.set(key, groups);
    return groups as Promise<Map<string, Row[]>>;
  }
}
