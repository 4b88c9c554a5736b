import type { Holdings } from '../../model/holdings';
import { readHoldings } from '../../tenant/devices';
import { optionally } from '../../tenant/optionally';
import { changing, Step, type StepContext } from '../../engine/Step';
import { stopPods } from '../../engine/workloads/stopPods';

/** What a request could lose while the cluster cannot be asked. Undefined if it does not answer now. */
async function lastHoldings({
  tenants,
  host,
  plan,
  cluster,
  record: { address },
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

/** Stands in for the datastore's step and all after it, while the spec says to sleep. */
export const sleepStep: Step = {
  condition: 'DatastoreReady',
  needs: ['NamespaceReady'],
  async run(context) {
    const { record, cluster } = context;
    if (!record.isGated && cluster.status?.apiFirstUpAt) {
      record.holdings = await lastHoldings(context);
      record.isGated = true;
    }
    record.datastore &&= { ...record.datastore, ready: 0 };
    record.addons &&= record.addons.map(addon => ({
      ...addon,
      running: false,
    }));
    // A server cannot stop cleanly without its datastore.
    const left = await stopPods(context, ['worker', 'server'], ['datastore']);
    return left
      ? changing(
          'FallingAsleep',
          `Going to sleep: waiting for ${left} to stop.`,
        )
      : { outcome: 'asleep' };
  },
};
