import { SOURCE_ANNOTATIONS } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { V1Pod, V1PodList } from '@kubernetes/client-node';
import { hostKubectl } from '../harness';
import { ControlPlane } from '../lifecycle/ControlPlane';
import { podNamespaceOf } from '../support/backendInternals';

/** A cluster with shared nodes, as an admin of the host sees it. */
export class HostSide extends ControlPlane {
  readonly podNamespace = podNamespaceOf(this.namespace);

  inPodNamespace(...args: string[]): Promise<string> {
    return hostKubectl([`--namespace=${this.podNamespace}`, ...args]);
  }

  async syncedPods(): Promise<V1Pod[]> {
    const list: V1PodList = JSON.parse(
      await this.inPodNamespace('get', 'pods', '--output=json'),
    );
    return list.items;
  }

  /** The host's pod for the cluster's pod whose name begins so. */
  async twinOf(prefix: string): Promise<V1Pod> {
    const twin = (await this.syncedPods()).find(
      ({ metadata }) =>
        !metadata?.deletionTimestamp &&
        metadata?.annotations?.[SOURCE_ANNOTATIONS.name].startsWith(prefix),
    );
    if (!twin) {
      throw new Error(`The host has no pod for ${prefix}`);
    }
    return twin;
  }

  /** It changes when any container is started again. */
  async containerIds(): Promise<unknown[]> {
    return (await this.syncedPods()).flatMap(
      ({ status }) => status?.containerStatuses?.map(c => c.containerID) ?? [],
    );
  }
}
