import { ClusterRuntime } from '../../../engine/ClusterRuntime';
import { KubeClient } from '../../../kube/KubeClient';
import type { ResourceType } from '../../../kube/objects';
import { watchChanges } from '../../../kube/watchChanges';

/** Watches the tenant's objects that call for another sweep, such as certificate requests. */
export class AccessWatch {
  /** How many changes it has seen. */
  changes = 0;
  private readonly watches = new Map<
    ResourceType,
    { client: KubeClient; stop: AbortController }
  >();

  constructor(private readonly runtime: ClusterRuntime) {}

  /** From now on, a change in an object of just these types wakes the reconciler. */
  follow({ transport }: KubeClient, types: ResourceType[]): void {
    for (const [type, watch] of this.watches) {
      if (!types.includes(type) || watch.client.transport !== transport) {
        watch.stop.abort();
        this.watches.delete(type);
      }
    }
    const onChange = (): void => {
      this.changes++;
      this.runtime.wakeSoon();
    };
    for (const type of types.filter(each => !this.watches.has(each))) {
      // The watch has a client of its own, since it outlasts the caller's deadline.
      const watch = {
        client: new KubeClient(transport),
        stop: new AbortController(),
      };
      this.watches.set(type, watch);
      void watchChanges(
        { type, connect: async () => watch.client, onChange },
        watch.stop.signal,
      );
    }
  }

  onTenantStop(): void {
    this.watches.forEach(({ stop }) => stop.abort());
    this.watches.clear();
  }
}
