import type {
  ClusterSpec,
  HostCheck,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Profile } from '../../../config/profileSchema';
import type { Settings } from '../../../config/readSettings';
import type { Distribution } from '../../../distributions/Distribution';
import type { Host } from '../../../hosts/Host';
import type { HostFacts } from '../../../hosts/HostFacts';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import { withDefaults } from '../../../model/specRules';

/** A cluster that might be made, and the host that it is judged on. */
export interface Candidate {
  settings: Settings;
  host: Host;
  facts: HostFacts;
  spec: ClusterSpec;
  profile: Profile;
  distribution: Distribution;
  apiPort: number;
  /** The cluster will take its control plane and address from a warm pool. */
  isWarm?: boolean;
}

/** The host's clusters, warm ones included, that are not being deleted. A profile may have left the config. */
export function residents({ host, settings }: Candidate): Array<{
  cluster: EdgeCluster;
  spec: ClusterSpec;
  profile?: Profile;
}> {
  return [...host.clusters.list(), ...host.warmClusters()]
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(cluster => {
      const accepted = cluster.status?.acceptedSpec;
      const spec = withDefaults(cluster.spec, settings, host.config, accepted);
      return { cluster, spec, profile: settings.profiles.get(spec.profile) };
    });
}

export type Verdict = Omit<HostCheck, 'name'>;

export function pass(message: string): Verdict {
  return { status: 'Pass', message };
}

/** For a problem that may keep a cluster from working, or that cannot be checked. */
export function warn(message: string): Verdict {
  return { status: 'Warn', message };
}

/** Refuses the create, so it is only for what surely breaks the cluster or exposes the host. */
export function fail(message: string): Verdict {
  return { status: 'Fail', message };
}

export function unreadable(resources: string): Verdict {
  return warn(
    `The backend may not list ${resources}, so this cannot be checked. Apply deploy/rbac.yaml to the host.`,
  );
}
