import { changing, finding, type StepContext, type Waiting } from '../Step';
import { revokeAll } from './enforceRevocations';

/** After a sleep or a restore, carries out revocations through the host, and only then lets the API's Service lead to the servers. */
export async function openGate(context: StepContext): Promise<Waiting> {
  const { tenants, plan, cluster, record, signal } = context;
  const address = finding(context, 'api').dial;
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
