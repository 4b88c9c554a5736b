import {
  AGENT,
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

/** Calls the node's kubelet in the way that logs and exec do. */
async function whyUnreachable(
  server: KubeClient,
  name: string,
): Promise<string | undefined> {
  const path = `${resourcePath(Kinds.Node, { name })}/proxy/healthz`;
  try {
    await server.text({ path, timeoutMs: PROBE_TIMEOUT_MS });
    return undefined;
  } catch (error) {
    return `Waiting for the tunnel to ${name}, which logs and exec need: ${clip(
      errorMessage(error),
      300,
    )}`;
  }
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
  const failures = await Promise.all(
    (
      await eachServer(context)
    ).flatMap(server =>
      Array.from({ length: count }, (_, ordinal) =>
        whyUnreachable(server, podName('worker', ordinal)),
      ),
    ),
  );
  const failure = failures.find(Boolean);
  if (!failure) {
    return { ...DONE, status: { probed: { ...status.probed, tunnel: runs } } };
  }
  const agents = await listProgress(outputOf(context, 'tenant'), {
    namespace: AGENT.namespace,
    labelSelector: AGENT_SELECTOR,
  });
  return {
    ...waiting('TunnelOpening', failure + causeIn(agents)),
    recheckInMs: pollInterval(cluster, CONDITION, POLL_MS),
  };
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
