import {
  changing,
  outputOf,
  type StepContext,
  type NotReady,
} from '../../../engine/Step';
import { revokeAll } from './enforceRevocations';

/** After a sleep or a restore, carries out revocations through the host, and only then lets the API's Service lead to the servers. */
export async function openGate(context: StepContext): Promise<NotReady> {
  const { tenants, plan, cluster, record, signal } = context;
  const address = outputOf(context, 'api').dial;
  if (
    await revokeAll(
      { ...context, spec: plan.spec },
      { address, isGated: true, signal },
    )
  ) {
    record.isGated = undefined;
    record.holdings = undefined;
    tenants.drop(plan.namespace, cluster.metadata.uid);
  }
  return {
    ...changing('Revoking', 'Carrying out revocations before the API opens.'),
    recheckInMs: 0,
  };
}
