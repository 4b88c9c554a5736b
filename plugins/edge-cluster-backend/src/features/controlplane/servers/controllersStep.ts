import { DONE, SHORT_STALL_MS, waiting } from '../../../engine/results';
import { pollInterval } from '../../../engine/status';
import { hasCondition, Kinds } from '../../../kube/objects';
import { hasBeenReady } from '../../../model/EdgeCluster';
import { probeControllers, whyLeasesFail } from './controllerProbe';
import { sleep } from '../../../util/timing';
import { runsOf } from '../../../engine/workloads/pods';
import { outputOf, type Step, type StepContext } from '../../../engine/Step';
import { isRefusedWrite } from '../../../kube/errors';

const POLL_MS = 250;
// A cluster that is Ready stays so through a probe that is answered within this.
const GRACE_MS = 3_000;

/** Whether the controllers have acted on a probe. Undefined if the cluster refuses the probe. */
async function haveAnswered(
  context: StepContext,
  runs: string,
): Promise<boolean | undefined> {
  const { cluster, signal } = context;
  const tenant = outputOf(context, 'tenant');
  // No pod can be made until the controllers have made this account.
  const account = { name: 'default', namespace: 'default' };
  if (
    !hasBeenReady(cluster) &&
    !(await tenant.get(Kinds.ServiceAccount, account))
  ) {
    return false;
  }
  const until = Date.now() + (hasCondition(cluster, 'Ready') ? GRACE_MS : 0);
  try {
    while (!(await probeControllers(tenant, runs))) {
      if (Date.now() >= until) {
        return false;
      }
      await sleep(POLL_MS, signal);
    }
    return true;
  } catch (error) {
    if (isRefusedWrite(error)) {
      return undefined;
    }
    throw error;
  }
}

/** After each start of a server, waits until the cluster's controllers act. */
export const controllersStep: Step = {
  condition: 'ControllersReady',
  modes: ['Running'],
  needs: ['ServerReady'],
  async run(context) {
    const { cluster, plan, status } = context;
    const runs = await runsOf(context, 'server');
    if (status.probed?.controllers === runs) {
      return DONE;
    }
    const answer = await haveAnswered(context, runs);
    if (answer) {
      return {
        ...DONE,
        status: { probed: { ...status.probed, controllers: runs } },
      };
    }
    const recheckInMs = pollInterval(cluster, 'ControllersReady', POLL_MS);
    const refusal =
      plan.spec.servers > 1 &&
      (await whyLeasesFail(outputOf(context, 'tenant')));
    if (refusal) {
      const message = `No controller runs, since the cluster refuses the Lease that they elect a leader with. Remove or mend the rule that this names: ${refusal}`;
      return {
        ...waiting('LeaseRefused', message, SHORT_STALL_MS),
        recheckInMs,
      };
    }
    return answer === undefined
      ? DONE
      : {
          ...waiting(
            'ControllersStarting',
            "Waiting for the cluster's controllers to start.",
          ),
          recheckInMs,
        };
  },
};
