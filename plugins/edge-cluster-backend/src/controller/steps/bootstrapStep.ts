import { applyIfOutdated } from '../../kube/converge';
import { DONE, finding, Step, tenantPlan } from '../Step';

export const bootstrapStep: Step = {
  condition: 'Bootstrapped',
  needs: ['ServerReady'],
  async run(context) {
    const { distribution, memory, found } = context;
    const tenant = finding(context, 'tenant');
    const objects = distribution.bootstrap(tenantPlan(context));
    await memory.unlessDone(
      'bootstrap',
      [objects, found.dataEpoch],
      async () => {
        for (const object of objects) {
          await applyIfOutdated(tenant, object);
        }
      },
    );
    return DONE;
  },
};
