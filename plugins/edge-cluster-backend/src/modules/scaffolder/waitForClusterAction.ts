import { type Action, defineAction, toOutput } from './defineAction';
import { dryRunOutput } from './dryRun';
import { waitInputSchema } from './schemas';
import { stallOf } from './waiting/stalls';
import { expectCluster, waitUntilUsable } from './waiting/waitUntilSettled';

export const waitForClusterAction: Action = defineAction({
  id: 'edgeCluster:wait',
  description:
    'Waits until a cluster is in the catalog and Ready, or Sleeping if it is to sleep.',
  input: waitInputSchema,
  async perform(run) {
    if (run.ctx.isDryRun) {
      return dryRunOutput(run, 'wait for', await run.findCluster());
    }
    const cluster = await expectCluster(run);
    // An earlier step may have just sent what mends a Degraded cluster.
    const earlierStall =
      cluster.status.phase === 'Failed' ? undefined : stallOf(cluster);
    return toOutput(await waitUntilUsable(run, { ...cluster, earlierStall }));
  },
});
