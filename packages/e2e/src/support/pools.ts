import type { Cluster } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  CLUSTER_TIMEOUT_MS,
  eventually,
  hostKubectl,
  restartBackend,
  SYSTEM_NAMESPACE,
} from '../harness';

export interface Member {
  metadata: {
    name: string;
    annotations?: Record<string, string>;
    deletionTimestamp?: string;
  };
  status?: Cluster['status'] & { id: string };
}

export async function listMembers(): Promise<Member[]> {
  const { items } = await hostKubectl.json<{ items: Member[] }>([
    'get',
    'edgeclusters',
    `--namespace=${SYSTEM_NAMESPACE}`,
    '--selector=edgecluster.dev/pool',
  ]);
  return items;
}

/** Waits until the host has this many members and no other, all Ready and unclaimed. */
export function waitForMembers(count: number): Promise<Member[]> {
  return eventually(
    async () => {
      const members = await listMembers();
      const states = members.map(({ metadata, status }) =>
        metadata.annotations?.['edgecluster.dev/claimed'] ??
        metadata.deletionTimestamp
          ? 'going'
          : status?.phase,
      );
      expect(states).toEqual(Array(count).fill('Ready'));
      return members;
    },
    { timeoutMs: CLUSTER_TIMEOUT_MS, intervalMs: 1_000 },
  );
}

/** Restarts the backend without pools, and waits until their members are gone. */
export async function removePools(): Promise<void> {
  await restartBackend();
  await waitForMembers(0);
}
