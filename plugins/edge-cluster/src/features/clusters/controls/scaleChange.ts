import type {
  Cluster,
  ClusterPatch,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

/** The fields of the form, as typed. */
export interface ScaleInput {
  mode: string;
  count: string;
  min: string;
  max: string;
  servers: string;
  size: string;
}

type Workers = Cluster['workers'];

export function boundsOf({ count = 0, autoscale }: Workers): {
  min: number;
  max: number;
} {
  return autoscale ?? { min: count, max: count };
}

function workersNow({ workers, status }: Cluster): number {
  return Math.max(status.workers?.desired ?? 0, boundsOf(workers).min);
}

export function scaleInputOf(cluster: Cluster): ScaleInput {
  const { workers, servers, storage } = cluster;
  const { min, max } = boundsOf(workers);
  return {
    mode: workers.autoscale ? 'autoscale' : 'count',
    count: String(workers.count ?? workersNow(cluster)),
    min: String(min),
    max: String(Math.max(max, 1)),
    servers: String(servers),
    size: storage.size ?? '',
  };
}

/** A patch of the fields that differ. A merge patch keeps what it omits, so the unused one of `count` and `autoscale` is set to null. */
export function scalePatch(cluster: Cluster, input: ScaleInput): ClusterPatch {
  const { workers, servers, storage } = cluster;
  const patch: ClusterPatch = {};
  const [count, min, max] = [input.count, input.min, input.max].map(Number);
  if (input.mode === 'count') {
    if (!workers.shared && input.count !== '' && count !== workers.count) {
      patch.workers = { count, autoscale: null };
    }
  } else if (min !== workers.autoscale?.min || max !== workers.autoscale.max) {
    patch.workers = { count: null, autoscale: { min, max } };
  }
  if (Number(input.servers) !== servers) {
    patch.servers = Number(input.servers);
  }
  if (input.size.trim() !== (storage.size ?? '')) {
    patch.storage = { size: input.size.trim() };
  }
  return patch;
}
