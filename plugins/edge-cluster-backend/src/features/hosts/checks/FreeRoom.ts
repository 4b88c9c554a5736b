import type { Amounts, HostNode, HostPod } from '../../../hosts/HostFacts';
import { selects, tolerates } from '../../../kube/scheduling';

// Sums of fractions of a core are not exact.
const ROUNDING = 1e-6;

/** Each node's allocatable resources, less the requests of its pods. */
export class FreeRoom {
  private readonly free = new Map<string, Amounts & { pods: number }>();

  constructor(private readonly nodes: HostNode[], pods: HostPod[]) {
    nodes.forEach(({ name, allocatable }) =>
      this.free.set(name, { ...allocatable }),
    );
    pods.forEach(pod => this.count(pod, pod.nodeName, -1));
  }

  /** The nodes that could take the pod if they were empty. A `nodeName` ties the pod to that node. */
  nodesFor({ placement, nodeName }: HostPod): HostNode[] {
    return this.nodes.filter(
      ({ name, isSchedulable, labels, taints }) =>
        isSchedulable &&
        name === (nodeName ?? name) &&
        selects(placement, labels) &&
        tolerates(placement, taints),
    );
  }

  /** Gives the pod the first node that has room for it. False if none has. */
  place(pod: HostPod): boolean {
    const { cpu, memory } = pod.requests;
    const node = this.nodesFor(pod).find(({ name }) => {
      const left = this.free.get(name);
      const isFull = !left || left.pods < 1;
      return !isFull && left.cpu + ROUNDING >= cpu && left.memory >= memory;
    });
    this.count(pod, node?.name, -1);
    return Boolean(node);
  }

  release(pod: HostPod): void {
    this.count(pod, pod.nodeName, 1);
  }

  private count(
    { requests }: HostPod,
    node: string | undefined,
    sign: number,
  ): void {
    const left = this.free.get(node ?? '');
    if (left) {
      left.cpu += sign * requests.cpu;
      left.memory += sign * requests.memory;
      left.pods += sign;
    }
  }
}
