import { parseQuantity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Kinds, Manifest, manifest } from '../../kube/objects';
import { mapValues } from '../../util/json';
import type { ClusterPlan } from '../Distribution';
import { hostMetadata } from './statefulSet';

const NAME = 'cluster';
const MIB = 1024 ** 2;

/** Under way or failed, for a cluster's releases. As many that have succeeded are kept besides. */
export const MOST_HELM_RUNS = 20;
/** The identity, one for each StatefulSet, and the workers' join token. */
const OWN_SECRETS = 5;
// A quota also counts what is being deleted and, until its next recount, creates that failed.
const SPARE = 10;
const VOLUME_MARGIN = 2;

/** The workers to leave room for, which are more than the spec says while some are leaving. */
export interface WorkerRoom {
  count: number;
  volumeSize: string;
}

function volumeBytes({ spec }: ClusterPlan, workers: WorkerRoom): number[] {
  const sizes: string[] = spec.storage.size
    ? [
        ...Array(spec.servers).fill(spec.storage.size),
        ...Array(workers.count).fill(workers.volumeSize),
      ]
    : [];
  return sizes.map(size => parseQuantity(size) ?? 0);
}

/** Room for all that the cluster is made of, and for its Helm runs. The profile's entries win. */
export function resourceQuota(
  plan: ClusterPlan,
  workers: WorkerRoom,
): Manifest {
  const { spec, profile, addons } = plan;
  const running = MOST_HELM_RUNS + addons.length + SPARE;
  const jobs = running + MOST_HELM_RUNS;
  const volumes = volumeBytes(plan, workers);
  const bytes = volumes.reduce((sum, size) => sum + size, 0);
  const counts = {
    pods: 2 * spec.servers + workers.count + running,
    'count/jobs.batch': jobs,
    secrets: OWN_SECRETS + profile.imagePullSecrets.length + 2 * jobs,
    configmaps: SPARE,
    services: SPARE,
    'services.loadbalancers': spec.exposure.type === 'LoadBalancer' ? 2 : 0,
    persistentvolumeclaims: VOLUME_MARGIN * volumes.length,
  };
  const hard = {
    ...mapValues(counts, String),
    'requests.storage': `${Math.ceil((VOLUME_MARGIN * bytes) / MIB)}Mi`,
    ...profile.quota,
  };
  return manifest(Kinds.ResourceQuota, hostMetadata(plan, NAME), {
    spec: { hard },
  });
}

/** Fills in what a container leaves out, without which a quota on CPU or memory would refuse its pod. */
export function limitRange(plan: ClusterPlan): Manifest {
  return manifest(Kinds.LimitRange, hostMetadata(plan, NAME), {
    spec: { limits: [{ type: 'Container', ...plan.profile.limitRange }] },
  });
}
