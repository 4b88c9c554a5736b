import type { V1Pod, V1StatefulSet } from '@kubernetes/client-node';
import { networkPolicies } from '../distributions/common/networkPolicies';
import {
  limitRange,
  resourceQuota,
  WorkerRoom,
} from '../distributions/common/quota';
import { hostMetadata } from '../distributions/common/statefulSet';
import { Kinds } from '../kube/objects';
import { workerOrdinal } from '../model/names';
import { mostWorkers } from '../model/specRules';
import type { StepContext } from './Step';

/** Workers drain before they go, and may restart meanwhile, so those that exist count as well as those asked for. */
export async function workerRoom({
  plan,
  objects,
}: StepContext): Promise<WorkerRoom> {
  const set = await objects.get<V1StatefulSet>(
    Kinds.StatefulSet,
    hostMetadata(plan, 'worker'),
  );
  const pods = (await objects.list<V1Pod>(Kinds.Pod, plan.namespace)).filter(
    ({ metadata }) => workerOrdinal(metadata.name) >= 0,
  );
  const [claim] = set?.spec?.volumeClaimTemplates ?? [];
  return {
    count: Math.max(mostWorkers(plan.spec), pods.length),
    // A StatefulSet keeps its size, whatever the profile has come to say.
    volumeSize:
      claim?.spec?.resources?.requests?.storage ??
      plan.profile.workerStorageSize,
  };
}

/** Puts the quota, the limit range and the network policies in the cluster's namespace, all at once. */
export async function ensureIsolation(
  { plan, objects }: StepContext,
  workers: WorkerRoom,
): Promise<void> {
  const policies = networkPolicies(plan);
  const surplus = (
    await objects.list(Kinds.NetworkPolicy, plan.namespace)
  ).filter(
    live =>
      !policies.some(({ metadata }) => metadata.name === live.metadata.name),
  );
  await Promise.all([
    ...[resourceQuota(plan, workers), limitRange(plan), ...policies].map(
      object => objects.ensure(object),
    ),
    ...surplus.map(({ metadata }) =>
      objects.remove(Kinds.NetworkPolicy, metadata),
    ),
  ]);
}
