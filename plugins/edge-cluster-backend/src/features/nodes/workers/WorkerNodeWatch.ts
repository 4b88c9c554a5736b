import { ClusterRuntime } from '../../../engine/ClusterRuntime';
import { KubeClient } from '../../../kube/KubeClient';
import { ObjectCache } from '../../../kube/ObjectCache';
import { Kinds } from '../../../kube/objects';
import { WORKER_NODE_LABEL } from '../../../model/names';
import { sameJson } from '../../../util/json';
import { MIB } from '../../../util/units';
import { trimNode, type WorkerNode } from './trimNode';

const MAX_NODES = 2_000;
const MAX_BYTES = 8 * MIB;

/** A live copy of the tenant's worker Nodes. A change in one wakes the reconciler. */
export class WorkerNodeWatch {
  private watch?: {
    client: KubeClient;
    cache: ObjectCache<WorkerNode>;
    stop: AbortController;
  };

  constructor(private readonly runtime: ClusterRuntime) {}

  async list({ transport }: KubeClient): Promise<WorkerNode[]> {
    // The caller has just reached the tenant, so a watch that is backing off is started again at once.
    if (this.watch?.client.transport === transport && !this.watch.cache.error) {
      return this.watch.cache.list();
    }
    this.close();
    // A first list that fails must not wake the reconciler, whose own back-off retries it.
    let isListed = false;
    const wake = (): void => (isListed ? this.runtime.wakeSoon() : undefined);
    // The watch has a client of its own, since it outlasts the caller's deadline.
    const client = new KubeClient(transport);
    const cache = new ObjectCache<WorkerNode>({
      client,
      type: Kinds.Node,
      labelSelector: WORKER_NODE_LABEL,
      maxObjects: MAX_NODES,
      maxWeight: MAX_BYTES,
      trim: trimNode,
      onChange: (before, after) =>
        sameJson(before?.status, after?.status) || wake(),
      onHealthChange: wake,
    });
    this.watch = { client, cache, stop: new AbortController() };
    void cache.run(this.watch.stop.signal);
    await cache.current().catch(error => {
      this.close();
      throw error;
    });
    isListed = true;
    return cache.list();
  }

  onTenantStop(): void {
    this.close();
  }

  private close(): void {
    this.watch?.stop.abort();
    this.watch = undefined;
  }
}
