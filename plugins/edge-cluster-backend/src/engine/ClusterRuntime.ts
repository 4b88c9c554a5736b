import { KubeClient } from '../kube/KubeClient';
import { ObjectCache } from '../kube/ObjectCache';
import { Kinds, type ResourceType } from '../kube/objects';
import { MIB } from '../kube/TenantBudget';
import { watchChanges } from '../kube/watchChanges';
import { WORKER_NODE_LABEL } from '../model/names';
import { hashOf, sameJson } from '../util/json';
import { TokenBucket } from '../util/TokenBucket';
import { BackgroundTasks } from './BackgroundTasks';
import { Autoscaler } from '../features/nodes/workers/Autoscaler';
import { trimNode, WorkerNode } from '../features/nodes/workers/trimNode';

export type { WorkerNode };

const MAX_WORKER_NODES = 2_000;
const MAX_WORKER_NODES_BYTES = 8 * MIB;
// So that what a tenant's admin deletes comes back.
const REDO_AFTER_MS = 5 * 60_000;

/** What the leader keeps about one cluster between reconciles. All of it can be lost. */
export class ClusterRuntime {
  readonly autoscaler = new Autoscaler();
  readonly tasks = new BackgroundTasks(() => this.wake());
  /** The datastore's members that have been compacted, and not defragmented since. */
  readonly unreclaimed = new Set<number>();
  /** Counts the changes that `followChanges` has seen. */
  tenantChanges = 0;
  private readonly followed = new Map<
    ResourceType,
    { client: KubeClient; stop: AbortController }
  >();
  private readonly finished = new Map<
    string,
    { hash: string; at: number; result: unknown }
  >();
  private watch?: {
    client: KubeClient;
    cache: ObjectCache<WorkerNode>;
    stop: AbortController;
  };
  // Each reconcile may write to the host, so a tenant must not set their rate.
  private readonly wakes = new TokenBucket(30, 1);
  private lateWake?: NodeJS.Timeout;

  constructor(private readonly wake: () => void) {}

  /** Gives the result of `work`, and runs it only if it has not lately succeeded with the same inputs. */
  async cached<T>(
    task: string,
    inputs: unknown,
    work: () => Promise<T>,
    maxAgeMs: number = REDO_AFTER_MS,
  ): Promise<T> {
    const hash = hashOf(inputs);
    const last = this.finished.get(task);
    if (last?.hash === hash && Date.now() - last.at < maxAgeMs) {
      return last.result as T;
    }
    const at = Date.now();
    const result = await work();
    this.finished.set(task, { hash, at, result });
    return result;
  }

  forget(task: string): void {
    this.finished.delete(task);
  }

  /** The tenant's worker Nodes. From this call on, a change in one wakes the reconciler. */
  async workerNodes(client: KubeClient): Promise<WorkerNode[]> {
    // The caller has just reached the tenant, so a watch that is backing off need not be waited for.
    if (
      this.watch?.client.transport !== client.transport ||
      this.watch.cache.error
    ) {
      this.watch?.stop.abort();
      // A first list that fails is retried with the reconcile's back-off, not at once.
      let established = false;
      const cache = new ObjectCache<WorkerNode>({
        // The watch outlasts the caller's deadline.
        client: new KubeClient(client.transport),
        type: Kinds.Node,
        labelSelector: WORKER_NODE_LABEL,
        maxObjects: MAX_WORKER_NODES,
        maxWeight: MAX_WORKER_NODES_BYTES,
        trim: trimNode,
        onChange: (before, after) => {
          if (established && !sameJson(before?.status, after?.status)) {
            this.wakeSoon();
          }
        },
        onHealthChange: () => {
          if (established) {
            this.wakeSoon();
          }
        },
      });
      this.watch = { client, cache, stop: new AbortController() };
      void cache.run(this.watch.stop.signal);
      await cache.current().catch(error => {
        this.stopWatching();
        throw error;
      });
      established = true;
    }
    return this.watch.cache.list();
  }

  /** From this call on, a change in the tenant's objects of just these types wakes the reconciler. */
  followChanges(client: KubeClient, types: ResourceType[]): void {
    for (const [type, watch] of this.followed) {
      if (
        !types.includes(type) ||
        watch.client.transport !== client.transport
      ) {
        watch.stop.abort();
        this.followed.delete(type);
      }
    }
    for (const type of types.filter(each => !this.followed.has(each))) {
      // The watch outlasts the caller's deadline.
      const watch = {
        client: new KubeClient(client.transport),
        stop: new AbortController(),
      };
      const onChange = (): void => {
        this.tenantChanges++;
        this.wakeSoon();
      };
      this.followed.set(type, watch);
      void watchChanges(
        { type, connect: async () => watch.client, onChange },
        watch.stop.signal,
      );
    }
  }

  /** For a tenant that has stopped, so that all is checked again when it starts. */
  forgetTenant(): void {
    this.finished.clear();
    this.autoscaler.restartIdleTimes();
    this.stopFollowing();
    this.stopWatching();
  }

  /** For a cluster that this backend no longer reconciles. */
  close(): void {
    this.tasks.cancelAll();
    this.stopFollowing();
    this.stopWatching();
  }

  stopWatching(): void {
    this.watch?.stop.abort();
    this.watch = undefined;
    clearTimeout(this.lateWake);
    this.lateWake = undefined;
  }

  private stopFollowing(): void {
    this.followed.forEach(({ stop }) => stop.abort());
    this.followed.clear();
  }

  private wakeSoon(): void {
    if (this.lateWake) {
      return;
    }
    const delayMs = this.wakes.spend(1);
    if (delayMs === 0) {
      this.wake();
      return;
    }
    this.lateWake = setTimeout(() => {
      this.lateWake = undefined;
      this.wake();
    }, delayMs);
  }
}
