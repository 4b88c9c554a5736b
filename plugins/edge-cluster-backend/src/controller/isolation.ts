import {
  needsWorkerApiPolicy,
  networkPolicies,
  WORKER_API_POLICY,
} from '../distributions/common/networkPolicies';
import { limitRange, resourceQuota, Room } from '../distributions/common/quota';
import { Kinds } from '../kube/objects';
import { mostWorkers } from '../model/specRules';
import { podsOf, setOf } from './pods';
import type { StepContext } from './Step';

/** Servers and workers take a while to go, and may restart meanwhile, so those that exist count as well as those asked for. */
export async function roomFor(context: StepContext): Promise<Room> {
  const { plan, record } = context;
  const [claim] =
    (await setOf(context, 'worker'))?.spec?.volumeClaimTemplates ?? [];
  return {
    servers: Math.max(plan.spec.servers, record.datastore?.members ?? 0),
    workers: Math.max(
      mostWorkers(plan.spec),
      (await podsOf(context, 'worker')).size,
    ),
    // A StatefulSet keeps its size, whatever the profile has come to say.
    workerVolumeSize:
      claim?.spec?.resources?.requests?.storage ??
      plan.profile.workerStorageSize,
  };
}

/** Puts the quota, the limit range and the network policies in the cluster's namespace, all at once. */
export async function ensureIsolation(
  { plan, objects }: StepContext,
  room: Room,
): Promise<void> {
  const policies = networkPolicies(plan);
  const wanted = policies.map(({ metadata }) => metadata.name);
  // The endpoint's step makes this policy, once it knows the addresses.
  if (needsWorkerApiPolicy(plan)) {
    wanted.push(WORKER_API_POLICY);
  }
  const surplus = (
    await objects.list(Kinds.NetworkPolicy, plan.namespace)
  ).filter(({ metadata }) => !wanted.includes(metadata.name));
  await Promise.all([
    ...[resourceQuota(plan, room), limitRange(plan), ...policies].map(object =>
      objects.ensure(object),
    ),
    ...surplus.map(({ metadata }) =>
      objects.remove(Kinds.NetworkPolicy, metadata),
    ),
  ]);
}
