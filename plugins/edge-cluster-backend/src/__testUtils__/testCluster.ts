import type { ClusterSpecInput } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { EdgeCluster, StoredStatus } from '../model/EdgeCluster';

export interface ClusterParts {
  spec?: Partial<ClusterSpecInput>;
  status?: Partial<StoredStatus>;
  /** Stored as JSON, unless it is text. */
  annotations?: Record<string, object | string>;
}

/** An object at its first generation, whose status has only what is given. */
export function testCluster({
  spec,
  status,
  annotations = {},
}: ClusterParts = {}): EdgeCluster {
  return {
    metadata: {
      name: 'store-042',
      uid: 'uid-1',
      resourceVersion: '1',
      creationTimestamp: '2027-01-01T00:00:00Z',
      generation: 1,
      annotations: Object.fromEntries(
        Object.entries(annotations).map(([name, value]) => [
          name,
          typeof value === 'string' ? value : JSON.stringify(value),
        ]),
      ),
    },
    spec: { owner: 'retail', ...spec },
    status: status as StoredStatus | undefined,
  };
}
