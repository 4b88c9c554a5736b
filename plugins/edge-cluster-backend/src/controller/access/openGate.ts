import { deadline } from '../../util/timing';
import { changing, finding, type StepContext, type Waiting } from '../Step';
import { revokeAll } from './enforceRevocations';

const LONGEST_SWEEP_MS = 60_000;

/** After a sleep or a restore, carries out revocations through the host, and only then lets the API's Service lead to the servers. */
export async function openGate(context: StepContext): Promise<Waiting> {
  const { host, tenants, plan, cluster, record, signal } = context;
  const { namespace, spec } = plan;
  const ownerUid = cluster.metadata.uid;
  const { dial } = finding(context, 'api');
  const { client } = await tenants.get({
    host,
    namespace,
    ownerUid,
    address: dial,
    isGated: true,
  });
  const tenant = client
    .withSignal(signal)
    .withSignal(
      deadline(LONGEST_SWEEP_MS, "the cluster's API has taken too long"),
    )
    .unrefused();
  if (await revokeAll({ ...context, spec, tenant })) {
    record.isGated = undefined;
    record.holdings = undefined;
    tenants.drop(namespace, ownerUid);
  }
  return {
    ...changing('Revoking', 'Carrying out revocations before the API opens.'),
    recheckInMs: 0,
  };
}
