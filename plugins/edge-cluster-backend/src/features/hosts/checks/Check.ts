import type {
  ClusterSpec,
  HostCheck,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Profile } from '../../../config/profileSchema';
import type { Settings } from '../../../config/readSettings';
import type { Distribution } from '../../../distributions/Distribution';
import type { Host } from '../../../hosts/Host';
import type { HostFacts } from '../../../hosts/HostFacts';

/** A cluster that might be made, and the host that it is judged on. */
export interface Candidate {
  settings: Settings;
  host: Host;
  facts: HostFacts;
  spec: ClusterSpec;
  profile: Profile;
  distribution: Distribution;
  apiPort: number;
  /** It gets a control plane and an address from a pool. */
  isWarm?: boolean;
}

export type Verdict = Omit<HostCheck, 'name'>;

export function pass(message: string): Verdict {
  return { status: 'Pass', message };
}

/** For what may keep a cluster from working, or cannot be told. */
export function warn(message: string): Verdict {
  return { status: 'Warn', message };
}

/** Only for what surely keeps the cluster from working or leaves the host open to it, since its create is then refused. */
export function fail(message: string): Verdict {
  return { status: 'Fail', message };
}

export function unreadable(resources: string): Verdict {
  return warn(
    `The backend may not list ${resources}, so this cannot be checked. Apply deploy/rbac.yaml to the host.`,
  );
}
