import { MAX_SOURCE_MIB } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { Kinds, Manifest, manifest } from '../../../kube/objects';
import { mapValues } from '../../../util/json';
import type { ClusterPlan } from '../../../distributions/Distribution';
import { hostMetadata } from '../../../distributions/common/statefulSet';
import { MIB } from '../../../util/units';

const NAME = 'cluster';

/** Under way or failed, for a cluster's releases. As many that have succeeded are kept besides. */
export const MAX_HELM_RUNS = 20;
/** Under way at once. */
export const MAX_KUSTOMIZE_RUNS = 2;
/** How many Secrets the largest request's files take, if neither they nor their names compress. */
export const MAX_SOURCE_PARTS = MAX_SOURCE_MIB + 6;
/** A Helm run's kubeconfig and values, its repositories' credentials, and the first part of its files. */
const SECRETS_OF_JOB = 3;
/** The identity, the cluster's own record, the applied config, one for each StatefulSet, the datastore's admission and the workers' join token. */
const OWN_SECRETS = 8;
// A quota also counts what is being deleted and, until its next recount, creates that failed.
const SPARE = 10;
const VOLUME_MARGIN = 2;

/** What to leave room for, which is more than the spec says while some servers or workers are leaving. */
export interface QuotaSizing {
  servers: number;
  workers: number;
  /** The size of each, in bytes. */
  volumes: number[];
}

/** Room for all that the cluster is made of, and for its runs of Helm and kustomize. The profile's entries win. */
export function resourceQuota(plan: ClusterPlan, room: QuotaSizing): Manifest {
  const { spec, profile, addons } = plan;
  const running = MAX_HELM_RUNS + MAX_KUSTOMIZE_RUNS + addons.length + SPARE;
  const jobs = running + MAX_HELM_RUNS;
  const { volumes } = room;
  const syncers = spec.workers.shared ? 1 : 0;
  // The shared one, a spare, and one for each of several servers.
  const balancers = 2 + (room.servers > 1 ? room.servers : 0);
  const bytes = volumes.reduce((sum, size) => sum + size, 0);
  // Each run of kustomize may bring the largest request, and all of Helm's runs share the room for one.
  const sourceParts = (MAX_KUSTOMIZE_RUNS + 1) * MAX_SOURCE_PARTS;
  const counts = {
    pods: 2 * room.servers + room.workers + syncers + running,
    'count/jobs.batch': jobs,
    secrets:
      OWN_SECRETS +
      profile.imagePullSecrets.length +
      SECRETS_OF_JOB * jobs +
      sourceParts,
    configmaps: SPARE,
    services: SPARE,
    'services.loadbalancers':
      spec.exposure.type === 'LoadBalancer' ? balancers : 0,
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
