import { retiredAnnotation } from '../../../distributions/common/authorization';
import {
  RETIRED_ANNOTATION,
  SERVERS_ANNOTATION,
  VERSION_ANNOTATION,
} from '../../../model/names';
import { errorMessage } from '../../../util/errorMessage';
import { deadline } from '../../../util/timing';
import { openGate } from '../../access/enforcement/openGate';
import { recordCertificates } from './certificates';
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
  changing,
  DONE,
  outputOf,
  Step,
  StepContext,
  tenantPlan,
  NotReady,
  waiting,
} from '../../../engine/Step';
import {
  ensureBudget,
  ensureWorkload,
  workloadTrouble,
} from '../../../engine/workloads/workloads';

// No event announces that a Service has begun to forward.
const PROBE_AGAIN_MS = 1_000;
// For all that one reconcile asks of the tenant.
const TENANT_SECONDS = 120;

interface Servers {
  /** Those that are ready, and are to stay so. */
  serving: PodState[];
  trouble?: NotReady;
}

/** Replaces outdated servers one at a time. Surplus ones stay until the rest are up to date, and so cover for them. */
async function runServers(context: StepContext): Promise<Servers> {
  const { distribution, plan, found, record } = context;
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
      found.dataEpoch,
      outputOf(context, 'api').names,
    ]);
  const set = await apply(Math.max(present, wanted));
  const states = await podStates(context, 'server', set);
  const staying = states.slice(0, wanted);
  const due = dueForReplacement(staying, !found.datastoreIsChanging);
  const held = await replacePods(context, 'server', set, due);
  const trouble =
    held ?? (await workloadTrouble(context, 'server', set, staying));
  const isShrinking = !trouble && present > wanted;
  await ensureBudget(
    context,
    'server',
    isShrinking ? await apply(wanted) : set,
  );

  const serving = (isShrinking ? staying : states).filter(
    state => state.isReady && (held || !due.includes(state)),
  );
  found.serversLag = states.some(({ template }) => template !== 'current');
  record.servers = { desired: wanted, ready: Math.min(serving.length, wanted) };
  const leaving = [...(await podsOf(context, 'server'))].find(
    ([ordinal]) => ordinal >= wanted,
  );
  return {
    serving,
    trouble:
      trouble ??
      (leaving &&
        changing(
          'ScalingDown',
          `Waiting for the pod ${leaving[1].metadata.name} to stop.`,
        )),
  };
}

async function noteSpread(context: StepContext): Promise<void> {
  let shared: string | undefined;
  for (const component of ['datastore', 'server'] as const) {
    const nodes = [...(await podsOf(context, component)).values()].flatMap(
      ({ spec }) => spec?.nodeName ?? [],
    );
    shared ??= new Set(nodes).size < nodes.length ? component : undefined;
  }
  context.details.set(
    'SpreadOverNodes',
    shared
      ? {
          reason: 'SharedNode',
          message: `Some of the ${shared} pods share a node of the host, so the cluster may not outlast the loss of that node.`,
        }
      : undefined,
  );
}

function refusesRetired({ plan }: StepContext, servers: PodState[]): boolean {
  const wanted = retiredAnnotation(plan.refusedDevices)[RETIRED_ANNOTATION];
  return servers.every(
    ({ pod }) => pod?.metadata.annotations?.[RETIRED_ANNOTATION] === wanted,
  );
}

/** Undefined if the API answers over verified TLS. */
async function connect(context: StepContext): Promise<NotReady | undefined> {
  const { host, tenants, found, signal, plan, cluster } = context;
  const api = outputOf(context, 'api');
  const { client } = await tenants.get({
    host,
    namespace: plan.namespace,
    ownerUid: cluster.metadata.uid,
    address: api.dial,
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
    return undefined;
  } catch (error) {
    const message = `The server runs, but its API does not answer at ${
      api.endpoint
    }: ${errorMessage(error)}`;
    return {
      ...waiting('ApiUnreachable', message),
      recheckInMs: PROBE_AGAIN_MS,
    };
  }
}

export const serverStep: Step = {
  condition: 'ServerReady',
  async run(context) {
    const { plan, found, record } = context;
    const { serving, trouble } = await runServers(context);
    const renewInMs = recordCertificates(context, Date.now());
    if (plan.spec.servers > 1) {
      await noteSpread(context);
    }
    if (trouble) {
      await clearUnreadableFiles(context);
    }
    if (trouble && serving.length === 0) {
      return trouble;
    }
    // No Service leads to them, so their own probes of /readyz must do.
    if (plan.isClosed) {
      return trouble ?? DONE;
    }
    if (plan.isGated) {
      return refusesRetired(context, serving)
        ? openGate(context)
        : changing(
            'Revoking',
            'Carrying out revocations before the API opens.',
          );
    }
    const unreachable = await connect(context);
    if (unreachable) {
      return { ...(trouble ?? unreachable), recheckInMs: PROBE_AGAIN_MS };
    }
    const holdInMs = await holdElections(context);
    if (!found.serversLag) {
      record.version = plan.spec.version;
    }
    // Nodes are sent only to servers that work.
    const api = outputOf(context, 'api');
    found.api = {
      ...api,
      perServer: api.perServer?.filter((_, ordinal) =>
        serving.some(state => state.ordinal === ordinal),
      ),
    };
    return trouble
      ? {
          ...trouble,
          usable: true,
          recheckInMs: Math.min(trouble.recheckInMs ?? Infinity, holdInMs),
        }
      : { outcome: 'done', recheckInMs: renewInMs };
  },
};
