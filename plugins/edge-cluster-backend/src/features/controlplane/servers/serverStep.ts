import { retiredAnnotation } from '../../../distributions/common/authorization';
import {
  changing,
  DONE,
  type NotReady,
  soonest,
  waiting,
} from '../../../engine/results';
import { SERVERS_ANNOTATION, VERSION_ANNOTATION } from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { deadline } from '../../../util/timing';
import { openGate } from '../../access';
import { clearUnreadableFiles } from '../datastore/unreadableFiles';
import { holdElections } from './holdElections';
import {
  dueForReplacement,
  podsOf,
  PodState,
  podStates,
  setOf,
} from '../../../engine/workloads/pods';
import { replacePods } from '../capacity/replacePods';
import {
  type ExtraConditions,
  outputOf,
  Step,
  StepContext,
  type StepResult,
  tenantPlan,
  withLearned,
} from '../../../engine/Step';
import {
  ensureBudget,
  ensureWorkload,
  workloadTrouble,
} from '../../../engine/workloads/workloads';
import { describeCertificates } from './certificates';

// No event announces that a Service has begun to forward.
const PROBE_AGAIN_MS = 1_000;
// This bounds all that one reconcile asks of the tenant.
const TENANT_SECONDS = 120;

interface Servers {
  /** The servers that are ready, and are not about to be replaced. */
  serving: PodState[];
  serversLag: boolean;
  certificatesExpireAt: number;
  trouble?: NotReady;
}

/** Replaces outdated servers one at a time. Surplus servers stay until the rest are up to date, and so cover for them. */
async function runServers(context: StepContext): Promise<Servers> {
  const { distribution, plan, outputs } = context;
  const wanted = plan.spec.servers;
  const workload = distribution.server(tenantPlan(context));
  const annotations = {
    ...workload.annotations,
    ...retiredAnnotation(plan.refusedDevices),
    [VERSION_ANNOTATION]: plan.spec.version,
    [SERVERS_ANNOTATION]: String(wanted),
  };
  const present = (await setOf(context, 'server'))?.spec?.replicas ?? 0;
  const apply = (replicas: number): ReturnType<typeof ensureWorkload> =>
    ensureWorkload(context, 'server', { ...workload, annotations, replicas }, [
      outputs.dataEpoch,
      outputOf(context, 'api').names,
    ]);
  const { set, certificatesExpireAt } = await apply(Math.max(present, wanted));
  const states = await podStates(context, 'server', set);
  const staying = states.slice(0, wanted);
  const due = dueForReplacement(staying, !outputs.datastoreIsChanging);
  const held = await replacePods(context, 'server', set, due);
  const trouble =
    held ?? (await workloadTrouble(context, 'server', set, staying));
  const isShrinking = !trouble && present > wanted;
  await ensureBudget(
    context,
    'server',
    isShrinking ? (await apply(wanted)).set : set,
  );
  const [, leaving] =
    [...(await podsOf(context, 'server'))].find(
      ([ordinal]) => ordinal >= wanted,
    ) ?? [];
  return {
    serving: (isShrinking ? staying : states).filter(
      state => state.isReady && (held || !due.includes(state)),
    ),
    serversLag: states.some(({ template }) => template !== 'current'),
    certificatesExpireAt: soonest(
      certificatesExpireAt,
      outputs.datastoreCertificatesExpireAt,
    ),
    trouble:
      trouble ??
      (leaving &&
        changing(
          'ScalingDown',
          `Waiting for the pod ${leaving.metadata.name} to stop.`,
        )),
  };
}

async function spreadCondition(context: StepContext): Promise<ExtraConditions> {
  for (const component of ['datastore', 'server'] as const) {
    const nodes = [...(await podsOf(context, component)).values()].flatMap(
      ({ spec }) => spec?.nodeName ?? [],
    );
    if (new Set(nodes).size < nodes.length) {
      const message = `Some of the ${component} pods share a node of the host, so the cluster may not outlast the loss of that node.`;
      return { SpreadOverNodes: { reason: 'SharedNode', message } };
    }
  }
  return { SpreadOverNodes: undefined };
}

/** Connects to the cluster's API over verified TLS, and gives the client to the later steps. */
async function connect(
  context: StepContext,
  { serving, serversLag, trouble }: Servers,
  renewInMs: number,
): Promise<StepResult> {
  const { host, tenants, signal, plan, cluster } = context;
  const api = outputOf(context, 'api');
  const { client } = await tenants.get({
    host,
    namespace: plan.namespace,
    ownerUid: cluster.metadata.uid,
    address: api.dial,
  });
  const tenant = client
    .withSignal(signal)
    .withSignal(
      deadline(
        TENANT_SECONDS * 1000,
        `the cluster's API has taken more than ${TENANT_SECONDS} s`,
      ),
    );
  try {
    await tenant.text({ path: '/readyz' });
  } catch (error) {
    const message = `The server runs, but its API does not answer at ${
      api.endpoint
    }: ${errorMessage(error)}`;
    return {
      ...(trouble ?? waiting('ApiUnreachable', message)),
      recheckInMs: PROBE_AGAIN_MS,
    };
  }
  const holdInMs = await holdElections(context, tenant);
  return {
    ...(trouble ? { ...trouble, usable: true } : DONE),
    recheckInMs: trouble ? soonest(trouble.recheckInMs, holdInMs) : renewInMs,
    outputs: {
      tenant,
      serversLag,
      serving: serving.map(({ ordinal }) => ordinal),
    },
    status: serversLag ? {} : { version: plan.spec.version },
  };
}

async function serve(
  context: StepContext,
  servers: Servers,
  renewInMs: number,
): Promise<StepResult> {
  const { serving, trouble } = servers;
  if (trouble) {
    await clearUnreadableFiles(context);
  }
  // No Service leads to the servers of a move's target, so their pods' own readiness must do.
  if ((trouble && serving.length === 0) || context.plan.isClosed) {
    return trouble ?? DONE;
  }
  return context.plan.isGated
    ? openGate(context, serving)
    : connect(context, servers, renewInMs);
}

/** Runs the cluster's API servers, and waits until one answers. */
export const serverStep: Step = {
  condition: 'ServerReady',
  modes: ['Running', 'ControlPlaneOnly'],
  needs: ['EndpointReady', 'DatastoreReady'],
  async run(context) {
    const desired = context.plan.spec.servers;
    const servers = await runServers(context);
    const { renewInMs, status, conditions } = describeCertificates(
      outputOf(context, 'identity'),
      servers.certificatesExpireAt,
      Date.now(),
    );
    const learned = {
      status: {
        ...status,
        servers: { desired, ready: Math.min(servers.serving.length, desired) },
      },
      conditions: {
        ...conditions,
        ...(desired > 1 && (await spreadCondition(context))),
      },
    };
    return withLearned(learned, serve(context, servers, renewInMs));
  },
};
