import type { AuditorService } from '@backstage/backend-plugin-api';
import type { ClusterSpec } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Settings } from '../../../config/readSettings';
import type { Host } from '../../../hosts/Host';
import type { KubeClient } from '../../../kube/KubeClient';
import type { EdgeCluster } from '../../../model/EdgeCluster';
import type { GroupTree } from '../../../model/GroupTree';

/** One look at who may be in a cluster. It needs no profile and no step, so a stalled cluster has it too. */
export interface Sweep {
  auditor: AuditorService;
  settings: Settings;
  groups: GroupTree;
  host: Host;
  cluster: EdgeCluster;
  spec: ClusterSpec;
  /** One that the tenant's admission cannot refuse. */
  tenant: KubeClient;
}
