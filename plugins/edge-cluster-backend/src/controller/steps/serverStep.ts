import { errorMessage } from '../../util/errorMessage';
import { deadline } from '../../util/timing';
import { DONE, Step, tenantPlan, waiting } from '../Step';
import { ensureWorkload, workloadTrouble } from '../workloads';

// No event announces that a Service has begun to forward.
const PROBE_AGAIN_MS = 1_000;
// For all that one reconcile asks of the tenant.
const TENANT_SECONDS = 120;

export const serverStep: Step = {
  condition: 'ServerReady',
  // k3s exits if its datastore does not answer within five seconds.
  needs: ['EndpointReady', 'DatastoreReady'],
  async run(context) {
    const { distribution, host, tenants, found, signal } = context;
    const plan = tenantPlan(context);
    const set = await ensureWorkload(
      context,
      'server',
      distribution.server(plan),
      found.dataEpoch,
    );
    const trouble = await workloadTrouble(context, 'server', set);
    if (trouble) {
      return trouble;
    }
    const internal = plan.spec.exposure.type === 'ClusterIP';
    const { client } = await tenants.get({
      host,
      namespace: plan.namespace,
      ownerUid: context.cluster.metadata.uid,
      address: plan.api.dial,
      internal,
    });
    found.tenant = client
      .withSignal(signal)
      .withSignal(
        deadline(
          TENANT_SECONDS * 1000,
          `the cluster's API has taken more than ${TENANT_SECONDS} s`,
        ),
      );
    try {
      await found.tenant.text({ path: '/readyz' });
      return DONE;
    } catch (error) {
      const message = `The server runs, but its API does not answer at ${
        plan.api.endpoint
      }: ${errorMessage(error)}`;
      return {
        ...waiting('ApiUnreachable', message),
        recheckInMs: PROBE_AGAIN_MS,
      };
    }
  },
};
