import { changing, DONE } from '../../../engine/results';
import { Kinds, type ResourceType } from '../../../kube/objects';
import {
  REVOCATIONS_ANNOTATION,
  SWEEP_ANNOTATION,
} from '../../../model/revocations';
import { heldCredentials } from '../credentials/heldCredentials';
import { optionally } from '../../../tenant/optionally';
import { deadWebhook } from './webhooks';
import { admitDevices } from './admitDevices';
import { SWEEP_EVERY_MS } from './enforceRevocations';
import { keepNamespaces } from './keepNamespaces';
import { retireAgain } from './retiredDevices';
import { sweepAccess } from './sweepAccess';
import { runsOf } from '../../../engine/workloads/pods';
import {
  type ExtraConditions,
  outputOf,
  type Step,
  type StepContext,
} from '../../../engine/Step';
import { AccessWatch } from './AccessWatch';

const TASK = 'access';

interface Outcome {
  isClean: boolean;
  /** A change in the tenant's objects of these types calls for another sweep. */
  watched: ResourceType[];
  hasUsers: boolean;
  deadWebhook?: string;
}

async function enforce(context: StepContext): Promise<Outcome> {
  const { spec } = context.plan;
  const sweep = {
    ...context,
    spec,
    tenant: outputOf(context, 'tenant').unrefused(),
  };
  const [{ isClean, grants, tokens, returned }, dead] = await Promise.all([
    sweepAccess(sweep),
    optionally(sweep.tenant, deadWebhook),
  ]);
  for (const retired of context.outputs.serversLag ? [] : returned) {
    if (!retired.readmittedAt) {
      await retireAgain(sweep, retired);
    }
  }
  const ca = outputOf(context, 'identity').clientCa;
  const watched = await admitDevices({ ...sweep, tokens, ca });
  return {
    isClean,
    watched: (await keepNamespaces(sweep, grants))
      ? [...watched, Kinds.Namespace]
      : watched,
    hasUsers: heldCredentials(grants, tokens).some(
      ({ holder }) => holder.memberships,
    ),
    deadWebhook: dead,
  };
}

/** Takes access from those who have lost it, keeps it for the rest, and admits devices. */
export const accessStep: Step = {
  condition: 'AccessEnforced',
  modes: ['Running'],
  needs: ['ServerReady'],
  async run(context) {
    const { runtime, cluster, outputs } = context;
    const { generation, annotations = {} } = cluster.metadata;
    const watch = runtime.state(AccessWatch);
    const inputs = [
      [generation, outputs.dataEpoch, await runsOf(context, 'server')],
      [annotations[REVOCATIONS_ANNOTATION], annotations[SWEEP_ANNOTATION]],
      watch.changes,
    ];
    const {
      isClean,
      watched,
      hasUsers,
      deadWebhook: message,
    } = await runtime.cached(
      TASK,
      inputs,
      () => enforce(context),
      SWEEP_EVERY_MS - 5_000,
    );
    watch.follow(outputOf(context, 'tenant'), watched);
    const conditions: ExtraConditions = message
      ? { WebhooksAnswer: { reason: 'WebhookDown', message } }
      : {};
    if (isClean) {
      return {
        ...DONE,
        recheckInMs: hasUsers || message ? SWEEP_EVERY_MS : undefined,
        conditions,
      };
    }
    runtime.invalidate(TASK);
    return {
      ...changing(
        'Revoking',
        'Revoking the credentials of those who lost access.',
      ),
      recheckInMs: 1_000,
      conditions,
    };
  },
};
