import type { V1Service } from '@kubernetes/client-node';
import {
  syncerAccount,
  syncerConfig,
  syncerService,
  syncerWorkload,
} from '../../../distributions/common/syncer';
import {
  DONE,
  isNotReady,
  type NotReady,
  soonest,
  stalled,
} from '../../../engine/results';
import {
  type Step,
  type StepContext,
  type StepResult,
  tenantPlan,
} from '../../../engine/Step';
import { dueForReplacement, podStates } from '../../../engine/workloads/pods';
import {
  ensureWorkload,
  workloadTrouble,
} from '../../../engine/workloads/workloads';
import { applyIfOutdated } from '../../../kube/converge';
import { isOutsideRights } from '../../../kube/errors';
import { RENEW_BEFORE_MS } from '../../../pki/certificates';
import { ensurePodNamespace, replacePods } from '../../controlplane';
import { syncerScript } from './syncerScript';

declare module '../../../engine/Step' {
  interface Outputs {
    /** Changes when the namespace of the cluster's pods has been made again, and so has lost them all. */
    podsEpoch?: string;
  }
}

const ACCOUNT = 'SyncerAccount';

/** Accounts and bindings are not watched, so that a host needs no right to them until it has shared nodes. */
function ensureAccount(
  { plan, objects, runtime }: StepContext,
  podsEpoch: string,
): Promise<unknown> {
  return runtime.cached(ACCOUNT, podsEpoch, () =>
    Promise.all(
      syncerAccount(plan).map(each => applyIfOutdated(objects.client, each)),
    ),
  );
}

/** A syncer that runs is not ready until it has read both sides, and only its log can say what keeps it. */
function explained({ plan }: StepContext, trouble: NotReady): NotReady {
  const hint = `The syncer is ready once it has read the cluster's API and the host's. If that lasts, see "kubectl logs syncer-0 -n ${plan.namespace}" on the host.`;
  return trouble.reason === 'PodStarting'
    ? { ...trouble, message: `${trouble.message} ${hint}` }
    : trouble;
}

async function runSyncer(context: StepContext): Promise<StepResult> {
  const { objects, distribution, runtime } = context;
  const plan = tenantPlan(context);
  const [namespace, service] = await Promise.all([
    ensurePodNamespace(context),
    objects.ensure<V1Service>(syncerService(plan)),
  ]);
  if (isNotReady(namespace)) {
    return namespace;
  }
  // The syncer gets its rights only once the namespace has its limits.
  await ensureAccount(context, namespace.uid);
  const config = syncerConfig(
    plan,
    distribution,
    service.spec?.clusterIP ?? '',
  );
  const { set, certificatesExpireAt } = await ensureWorkload(
    context,
    'syncer',
    syncerWorkload(plan, config, syncerScript()),
    [
      namespace.uid,
      context.outputs.dataEpoch,
      config.api,
      config.gateway,
      config.storageClasses,
      config.isIsolated,
    ],
  );
  const states = await podStates(context, 'syncer', set);
  const due = dueForReplacement(states, true);
  const trouble =
    (await replacePods(context, 'syncer', set, due)) ??
    (await workloadTrouble(context, 'syncer', set, states));
  if (trouble && context.cluster.status?.firstReadyAt) {
    // Someone may have deleted the account or its binding.
    runtime.invalidate(ACCOUNT);
  }
  return {
    ...(trouble ? explained(context, trouble) : DONE),
    recheckInMs: soonest(
      trouble?.recheckInMs,
      namespace.recheckInMs,
      Math.max(0, certificatesExpireAt - RENEW_BEFORE_MS - Date.now()),
    ),
    outputs: { podsEpoch: namespace.uid },
  };
}

/** Runs the syncer of a cluster with shared nodes. It starts beside the datastore and the servers, and waits for them itself. */
export const syncerStep: Step = {
  condition: 'SyncerReady',
  modes: ['Running'],
  needs: ['IdentityReady', 'EndpointReady', 'HostHasRoom'],
  isPartOf: ({ spec }) => Boolean(spec.workers.shared),
  run: context =>
    runSyncer(context).catch(error => {
      if (!isOutsideRights(error)) {
        throw error;
      }
      const message = `Shared nodes need this release's deploy/rbac.yaml and deploy/admission-policy.yaml on the host, which says: ${error.message.slice(
        0,
        400,
      )}`;
      return { ...stalled('MissingPermission', message), error };
    }),
};
