import { podName } from '../../../model/names';
import { stalled, StepContext, NotReady } from '../../../engine/Step';
import type { Datastore } from './Datastore';

/** Says so if too few of the members still have data for the rest to be rebuilt from. */
export function lostDataTrouble(
  { plan }: StepContext,
  datastore: Datastore,
  { members, replicas }: { members: number; replicas: number },
): NotReady | undefined {
  const lost = Array.from({ length: replicas }, (_, ordinal) => ordinal).filter(
    ordinal => ['empty', 'lost'].includes(datastore.disk(ordinal)),
  );
  if (lost.length === 0 || replicas - lost.length > members / 2) {
    return undefined;
  }
  const names = lost.map(ordinal => podName('datastore', ordinal)).join(', ');
  return stalled(
    'DataLost',
    `The datastore has lost the data of ${names}, in the namespace ${plan.namespace}. ` +
      `${
        lost.length < replicas
          ? 'What is left may lack the latest writes, so it is not started alone.'
          : 'It is not started empty.'
      } Put a volume with the data back, restore a backup, or delete the cluster.`,
  );
}
