import { retiredAnnotation } from '../../../distributions/common/authorization';
import { changing } from '../../../engine/results';
import {
  outputOf,
  type StepContext,
  type StepResult,
} from '../../../engine/Step';
import type { PodState } from '../../../engine/workloads/pods';
import { RETIRED_ANNOTATION } from '../../../model/names';
import { revokeAll } from './enforceRevocations';

/**
 * After a sleep or a restore, the API's Service leads nowhere: the cluster is gated.
 * This carries out the revocations through the host, and only then lifts the gate.
 */
export async function openGate(
  context: StepContext,
  servers: PodState[],
): Promise<StepResult> {
  const { tenants, plan, cluster } = context;
  const revoking = changing(
    'Revoking',
    'Carrying out revocations before the API opens.',
  );
  const retired = retiredAnnotation(plan.refusedDevices)[RETIRED_ANNOTATION];
  if (
    servers.some(
      ({ pod }) => pod?.metadata.annotations?.[RETIRED_ANNOTATION] !== retired,
    )
  ) {
    return revoking;
  }
  const address = outputOf(context, 'api').dial;
  if (!(await revokeAll({ ...context, spec: plan.spec }, address, true))) {
    return { ...revoking, recheckInMs: 0 };
  }
  tenants.drop(plan.namespace, cluster.metadata.uid);
  return {
    ...revoking,
    recheckInMs: 0,
    status: { isGated: undefined, holdings: undefined },
  };
}
