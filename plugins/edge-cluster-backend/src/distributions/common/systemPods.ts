import type {
  V1DaemonSetSpec,
  V1ObjectMeta,
  V1PodSpec,
  V1Volume,
} from '@kubernetes/client-node';

/** The spec of a Deployment or DaemonSet that the cluster needs. It sets no replicas, so that admins can scale a Deployment. */
export function systemPods(
  metadata: V1ObjectMeta,
  pod: V1PodSpec,
): V1DaemonSetSpec {
  const spec = {
    priorityClassName: 'system-cluster-critical',
    nodeSelector: { 'kubernetes.io/os': 'linux' },
    ...pod,
  };
  return {
    selector: { matchLabels: metadata.labels },
    template: { metadata, spec },
  };
}

/** For the pods that set up each node's network. */
export const NODE_NETWORK_POD = {
  priorityClassName: 'system-node-critical',
  hostNetwork: true,
  tolerations: [{ operator: 'Exists' }],
};

/** An offline device's pod counts as unavailable, so any lower limit can hold up the others. A node's network outlasts these pods. */
export const ALL_NODES_AT_ONCE: Pick<V1DaemonSetSpec, 'updateStrategy'> = {
  updateStrategy: {
    type: 'RollingUpdate',
    rollingUpdate: { maxUnavailable: '100%' },
  },
};

export function hostPath(
  name: string,
  path: string,
  type: string = 'DirectoryOrCreate',
): V1Volume {
  return { name, hostPath: { path, type } };
}
