import type {
  Cluster,
  Condition,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { admin, CLUSTER_TIMEOUT_MS, eventually } from '../harness';

export function conditionOf(
  { status }: Cluster,
  type: string,
): Condition | undefined {
  return status.conditions.find(condition => condition.type === type);
}

/** Returns the cluster once its Ready condition gives this reason. */
export function waitForReason(name: string, reason: string): Promise<Cluster> {
  return eventually(
    async () => {
      const cluster = await admin.getCluster(name);
      const ready = conditionOf(cluster, 'Ready');
      if (ready?.reason !== reason) {
        throw new Error(
          `Cluster ${name} gives ${ready?.reason}, not ${reason}: ${cluster.status.message}`,
        );
      }
      return cluster;
    },
    { timeoutMs: CLUSTER_TIMEOUT_MS },
  );
}
