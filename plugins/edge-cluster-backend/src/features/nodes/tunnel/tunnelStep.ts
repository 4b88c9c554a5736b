import {
  AGENT,
  AGENT_CONTAINER,
  AGENT_SELECTOR,
} from '../../../distributions/kubernetes/tunnelAgent';
import { hasTunnel } from '../../../distributions/tunnel';
import { DONE, isNotReady, waiting } from '../../../engine/results';
import { pollInterval } from '../../../engine/status';
import {
  outputOf,
  type Step,
  type StepContext,
  type StepResult,
} from '../../../engine/Step';
import { causeIn } from '../../../engine/workloads/diagnose';
import { runsOf } from '../../../engine/workloads/pods';
import type { KubeClient } from '../../../kube/KubeClient';
import { Kinds, resourcePath } from '../../../kube/objects';
import { podName } from '../../../model/names';
import { listProgress } from '../../../tenant/podProgress';
import { clip } from '../../../util/clip';
import { errorMessage } from '../../../util/errorMessage';
import { AccessWatch } from '../../access';
import { signServingRequests } from './signServingRequests';

const CONDITION = 'TunnelReady';
const POLL_MS = 400;
const PROBE_TIMEOUT_MS = 5_000;

/** The access step's own watch follows certificate requests only while there are join tokens. */
class ServingRequestWatch extends AccessWatch {}

/** Each server has tunnels of its own, and the API's Service would lead to any of them. */
async function eachServer(context: StepContext): Promise<KubeClient[]> {
  const { plan, tenants, host, cluster, signal } = context;
  if (plan.spec.servers === 1) {
    return [outputOf(context, 'tenant')];
  }
  return Promise.all(
    outputOf(context, 'serving').map(async server => {
      const { client } = await tenants.get({
        host,
        namespace: plan.namespace,
        ownerUid: cluster.metadata.uid,
        address: outputOf(context, 'api').dial,
        server,
      });
      return client.withSignal(signal);
    }),
  );
}

/** Reads the log of the node's agent through each server. Gives the reason if that fails. */
async function whyUnreachable(
  servers: KubeClient[],
  node: string,
): Promise<string | undefined> {
  const { namespace } = AGENT;
  const agents = await listProgress(servers[0], {
    namespace,
    labelSelector: AGENT_SELECTOR,
    fieldSelector: `spec.nodeName=${node}`,
  });
  const subject = `Waiting for the tunnel to ${node}, which logs and exec need`;
  const name = agents.find(({ isReady }) => isReady)?.name;
  if (!name) {
    return `${subject}: ${namespace}/${
      AGENT.name
    } does not run there yet.${causeIn(agents)}`;
  }
  const request = {
    path: `${resourcePath(Kinds.Pod, { name, namespace })}/log`,
    query: { container: AGENT_CONTAINER, limitBytes: 1 },
    timeoutMs: PROBE_TIMEOUT_MS,
  };
  return Promise.all(servers.map(server => server.text(request))).then(
    () => undefined,
    error => `${subject}: ${clip(errorMessage(error), 400)}`,
  );
}

/** After each start of a server or a worker, waits until each server reaches each worker. Devices may be offline, so none is waited for. */
async function probeWorkers(context: StepContext): Promise<StepResult> {
  const { cluster, status, results, outputs, holdsRestarts } = context;
  const count = status.workers?.desired;
  const workers = results.get('WorkersReady');
  // Until a new release has reached them, the servers may lack the tunnel.
  const isSettled = !outputs.serversLag && !holdsRestarts;
  if (!count || !workers || isNotReady(workers) || !isSettled) {
    return DONE;
  }
  const runs = await runsOf(context, 'server', 'worker');
  if (status.probed?.tunnel === runs) {
    return DONE;
  }
  const servers = await eachServer(context);
  const failures = await Promise.all(
    Array.from({ length: count }, (_, ordinal) =>
      whyUnreachable(servers, podName('worker', ordinal)),
    ),
  );
  const failure = failures.find(Boolean);
  return failure
    ? {
        ...waiting('TunnelOpening', failure),
        recheckInMs: pollInterval(cluster, CONDITION, POLL_MS),
      }
    : { ...DONE, status: { probed: { ...status.probed, tunnel: runs } } };
}

/** Gives kubelets their serving certificates, and waits until the servers reach the workers through the tunnel. */
export const tunnelStep: Step = {
  condition: CONDITION,
  transient: true,
  modes: ['Running'],
  needs: ['ServerReady'],
  isPartOf: ({ spec }) => hasTunnel(spec),
  async run(context) {
    const { runtime, outputs } = context;
    const tenant = outputOf(context, 'tenant');
    const watch = runtime.state(ServingRequestWatch);
    watch.follow(tenant, [Kinds.CertificateSigningRequest]);
    await runtime.cached(CONDITION, [watch.changes, outputs.dataEpoch], () =>
      signServingRequests(
        tenant.unrefused(),
        outputOf(context, 'identity').clientCa,
      ),
    );
    return probeWorkers(context);
  },
};
