import { changing, DONE, type Result } from '../../../engine/results';
import type { Holdings } from '../../../model/holdings';
import { readHoldings } from '../../../tenant/devices';
import { optionally } from '../../../tenant/optionally';
import { Step, type StepContext, withLearned } from '../../../engine/Step';
import { noneReady, stopPods } from '../../../engine/workloads/stopPods';

/** Reads what a later request could destroy, since a sleeping cluster cannot be asked. Undefined if the cluster does not answer. */
async function lastHoldings({
  tenants,
  host,
  plan,
  cluster,
  status: { address },
}: StepContext): Promise<Holdings | undefined> {
  const tenant =
    address &&
    (await tenants
      .get({
        host,
        namespace: plan.namespace,
        ownerUid: cluster.metadata.uid,
        address,
      })
      .catch(() => undefined));
  return tenant && optionally(tenant.client, readHoldings);
}

async function stop(context: StepContext): Promise<Result> {
  // A server cannot stop cleanly without its datastore.
  const left = await stopPods(context, ['worker', 'server'], ['datastore']);
  return left
    ? changing('FallingAsleep', `Going to sleep: waiting for ${left} to stop.`)
    : DONE;
}

/** Stops every pod of a sleeping cluster. */
export const sleepStep: Step = {
  condition: 'PodsStopped',
  transient: true,
  modes: ['Asleep'],
  needs: ['NamespaceReady'],
  async run(context) {
    const { isGated, apiFirstUpAt, addons } = context.status;
    const status = {
      ...noneReady(context.status, 'servers', 'workers', 'datastore'),
      addons: addons?.map(addon => ({ ...addon, running: false })),
      // When the cluster wakes, the gate keeps its API closed until revocations have been carried out.
      ...(!isGated &&
        apiFirstUpAt && {
          isGated: true,
          holdings: await lastHoldings(context),
        }),
    };
    return withLearned({ status }, stop(context));
  },
};
