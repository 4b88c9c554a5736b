import {
  datastoreService,
  datastoreWorkload,
} from '../../distributions/common/datastore';
import { DONE, finding, Step } from '../Step';
import { ensureWorkload, podOf, workloadTrouble } from '../workloads';

export const datastoreStep: Step = {
  condition: 'DatastoreReady',
  needs: ['IdentityReady'],
  async run(context) {
    const { plan, objects, distribution, found } = context;
    await objects.ensure(datastoreService(plan));
    const workload = datastoreWorkload(
      plan,
      finding(context, 'identity'),
      distribution.datastoreImage,
    );
    const set = await ensureWorkload(context, 'datastore', workload);
    // Servers and kubelets remember revisions that a new, empty datastore has never had, so they must restart.
    found.dataEpoch = plan.spec.storage.ephemeral
      ? (await podOf(context, 'datastore', 0))?.metadata.uid
      : undefined;
    return (await workloadTrouble(context, 'datastore', set)) ?? DONE;
  },
};
