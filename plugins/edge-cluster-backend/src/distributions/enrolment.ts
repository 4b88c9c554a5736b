import type { DistributionName } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { EdgeCluster } from '../model/EdgeCluster';
import { revocationsOf, type RetiredDevice } from '../model/revocations';

/**
 * How a machine with a bootstrap token can get its node's certificate: only by a request that the backend answers,
 * or also from the server itself, which keeps a password for each name.
 */
export type Enrolment = 'certificateRequest' | 'nodePassword';

export const ENROLMENT: Record<DistributionName, Enrolment> = {
  k3s: 'nodePassword',
  kubernetes: 'certificateRequest',
};

/** With node passwords, a new certificate looks like the retired one, so a readmitted name is not refused. */
export function refusedDevices(
  cluster: EdgeCluster,
  distribution: DistributionName,
): RetiredDevice[] {
  return revocationsOf(cluster).nodes.filter(
    ({ readmittedAt }) =>
      !readmittedAt || ENROLMENT[distribution] === 'certificateRequest',
  );
}
