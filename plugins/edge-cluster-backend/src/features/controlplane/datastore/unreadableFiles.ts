import { scrub } from './storedKeys';
import { containersOf, podsOf, runsOf } from '../../../engine/workloads/pods';
import type { StepContext } from '../../../engine/Step';
import { withLeader } from './Datastore';

/** Removes a server's copy of its keys from the datastore, once the server has exited for failing to read that copy. The server's Secret has the same keys. */
export async function clearUnreadableFiles(
  context: StepContext,
): Promise<void> {
  const { distribution, runtime, signal } = context;
  const symptom = distribution.unreadableFilesError;
  const hasFailed = [...(await podsOf(context, 'server')).values()]
    .flatMap(containersOf)
    .map(
      ({ state, lastState }) =>
        state?.terminated ?? (state?.waiting && lastState?.terminated),
    )
    .some(exit => symptom && exit?.message?.includes(symptom));
  if (hasFailed) {
    const members = await podsOf(context, 'datastore');
    await runtime.cached(
      'unreadable-files',
      await runsOf(context, 'server'),
      () =>
        withLeader(context, members, signal, etcd => scrub(etcd, 'everything')),
    );
  }
}
