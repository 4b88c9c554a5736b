import { applyIfOutdated } from '../../kube/converge';
import { errorMessage } from '../../util/errorMessage';
import { DONE, finding, Step, tenantPlan } from '../Step';

export const bootstrapStep: Step = {
  condition: 'Bootstrapped',
  needs: ['ServerReady'],
  async run(context) {
    const { distribution, memory, found, details } = context;
    const tenant = finding(context, 'tenant');
    const parts = Object.entries(distribution.bootstrap(tenantPlan(context)));
    const failures = await Promise.all(
      parts.map(([condition, objects]) =>
        memory
          .unlessDone(condition, [objects, found.dataEpoch], async () => {
            for (const object of objects) {
              await applyIfOutdated(tenant, object);
            }
          })
          .catch((error: Error) => error),
      ),
    );
    parts.forEach(([condition], index) => {
      const failure = failures[index];
      details.set(
        condition,
        failure
          ? { reason: 'Error', message: errorMessage(failure) }
          : undefined,
      );
    });
    const failure = failures.find(Boolean);
    if (failure) {
      throw failure;
    }
    return DONE;
  },
};
