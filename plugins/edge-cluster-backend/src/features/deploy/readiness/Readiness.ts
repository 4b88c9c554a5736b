import type { ObjectState } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { KubeClient } from '../../../kube/KubeClient';
import { groupKind, KubeObject, ObjectRef } from '../../../kube/objects';
import { readLive } from '../../../kube/readLive';
import { clip } from '../../../util/clip';
import { backoffMs, sleep } from '../../../util/timing';
import { outcomeOfGoneJob } from './goneJob';
import { isObserved, judge } from './judge';
import { Live, readyAtOf, toLive, writtenAtOf } from './Live';
import { hasPods, NamespacePods } from './NamespacePods';
import { withPodCause } from './podCause';
import { ReadyColumns } from './ReadyColumns';
import { unsettled } from './unsettled';
import { pending, Verdict } from './Verdict';
import { reportsByEvent, warningCauseOf } from './warningCause';

const MIN_POLL_MS = 50;
const MAX_POLL_MS = 500;
const MAX_MESSAGE_LENGTH = 600;

export interface ReadinessOptions {
  /** A pod that stays unschedulable for this long counts as failed. By default, none does. */
  schedulingMs?: number;
  /** If false, a pod without a readiness probe is ready as soon as it starts, which saves a list of the pods. */
  settles?: boolean;
}

/** Follows a set of objects until they are ready. */
export class Readiness {
  private readonly lives = new Map<ObjectRef, Live>();
  private readonly verdicts = new Map<ObjectRef, Verdict>();
  private readonly columns: ReadyColumns;
  private changedAt = 0;

  constructor(
    private readonly client: KubeClient,
    private readonly objects: ObjectRef[],
    private readonly options: ReadinessOptions = {},
  ) {
    this.columns = new ReadyColumns(client);
  }

  /** Takes an object as it was just written or read, which saves the next `read` a request. */
  saw(object: ObjectRef, live: KubeObject): void {
    this.lives.set(object, toLive(live));
  }

  /** The state of each object, or of some of them, in their order. */
  async read(objects: ObjectRef[] = this.objects): Promise<ObjectState[]> {
    // Once an object is ready it stays so, unless it has pods, which can crash. A Job that has completed may be deleted.
    const open = objects.filter(
      object =>
        this.verdicts.get(object)?.state !== 'Ready' ||
        (hasPods(object.type) && object.type.kind !== 'Job'),
    );
    const unseen = open.filter(object => !this.lives.has(object));
    const lives = new Map([
      ...this.lives,
      ...(await readLive(this.client, unseen, toLive)),
    ]);
    open.forEach(object => this.lives.delete(object));
    lives.forEach(live => {
      this.changedAt = Math.max(this.changedAt, writtenAtOf(live));
    });
    for (const object of open) {
      this.verdicts.set(object, await this.judge(object, lives.get(object)));
    }
    await this.lookForCauses(
      open.flatMap(object => {
        const live = lives.get(object);
        const isWaiting =
          reportsByEvent(object) &&
          this.verdicts.get(object)?.state === 'Pending';
        return live && (hasPods(object.type) || isWaiting)
          ? [[object, live]]
          : [];
      }),
    );
    return this.states(objects);
  }

  /** Reads until every object is ready, one has failed, or the time is up. */
  async wait(
    deadline: number,
    objects: ObjectRef[] = this.objects,
  ): Promise<ObjectState[]> {
    for (let reads = 1; ; reads++) {
      const states = await this.read(objects);
      if (
        states.every(({ state }) => state === 'Ready') ||
        states.some(({ state }) => state === 'Failed') ||
        Date.now() >= deadline
      ) {
        return states;
      }
      await sleep(
        backoffMs(reads, MIN_POLL_MS, MAX_POLL_MS),
        this.client.signal,
      );
    }
  }

  private async judge(object: ObjectRef, live?: Live): Promise<Verdict> {
    const { type, metadata } = object;
    if (!live && groupKind(type) === 'Job.batch') {
      return outcomeOfGoneJob(this.client, metadata);
    }
    const verdict = judge(type, live, this.changedAt);
    if (!live || verdict.state !== 'Ready') {
      return verdict;
    }
    return (await this.columns.awaitsReport(object, live))
      ? pending('Its controller has not reported on it.')
      : { ...verdict, readyAt: readyAtOf(live.status.conditions) };
  }

  private async lookForCauses(
    objects: Array<[ObjectRef, Live]>,
  ): Promise<void> {
    const { schedulingMs = Infinity, settles = true } = this.options;
    const helpedAt = [...this.verdicts.values()].reduce(
      (latest, { readyAt = 0 }) => Math.max(latest, readyAt),
      0,
    );
    const circumstances = { changedAt: this.changedAt, helpedAt, schedulingMs };
    const byNamespace = Map.groupBy(
      objects,
      ([{ metadata }]) => metadata.namespace,
    );
    for (const [namespace, group] of byNamespace) {
      const pods = new NamespacePods(this.client, namespace);
      for (const [object, live] of group) {
        const { type } = object;
        let verdict = this.verdicts.get(object);
        // Until a controller has seen a workload, its pods are those of the former template.
        const isSeen =
          reportsByEvent(object) ||
          /^(Pod|Job)$/.test(type.kind) ||
          (isObserved(live) && live.status.observedGeneration !== undefined);
        if (!verdict || !isSeen || live.metadata.deletionTimestamp) {
          continue;
        }
        if (reportsByEvent(object)) {
          verdict =
            (await warningCauseOf(object, live, pods, circumstances)) ??
            verdict;
        } else if (verdict.state !== 'Ready') {
          verdict = await withPodCause(
            verdict,
            { type, live },
            pods,
            circumstances,
          );
        } else if (settles && type.kind !== 'Job') {
          verdict = (await unsettled({ type, live }, pods)) ?? verdict;
        }
        this.verdicts.set(object, verdict);
      }
    }
  }

  private states(objects: ObjectRef[]): ObjectState[] {
    // The kinds that report by Event wait for something outside the objects, so no pod is waiting for them to start.
    const isAnyStarting = [...this.verdicts].some(
      ([object, { state, isStuck }]) =>
        state === 'Pending' && !isStuck && !reportsByEvent(object),
    );
    return objects.map(object => {
      const { type, metadata } = object;
      const { state, isStuck, message, pod, container } = this.verdicts.get(
        object,
      ) as Verdict;
      return {
        apiVersion: type.apiVersion,
        kind: type.kind,
        name: metadata.name,
        namespace: metadata.namespace,
        state: isStuck && !isAnyStarting ? 'Failed' : state,
        message: message && clip(message, MAX_MESSAGE_LENGTH),
        pod,
        container,
      };
    });
  }
}

/** The state of each object now. */
export function readStates(
  client: KubeClient,
  objects: ObjectRef[],
): Promise<ObjectState[]> {
  return new Readiness(client, objects).read();
}
