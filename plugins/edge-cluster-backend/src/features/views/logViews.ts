import { ConflictError, NotFoundError } from '@backstage/errors';
import type { LogQuery } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Handlers } from '../../api/routing/Handlers';
import { isKubeError, KubeApiError } from '../../kube/KubeApiError';
import { FoundPod, readPod } from './podDetails';
import { LogGoneError, streamLog } from './streamLog';
import { errorMessage } from '../../util/errorMessage';
import { sleep } from '../../util/timing';
import { authorizePod, noSuchPod } from './authorizePod';
import { OpenLogs } from './OpenLogs';
import type { AuthorizedCluster, TenantAccess } from '../../api/TenantAccess';
import { unavailable } from '../../util/httpErrors';

const RECHECK_MS = 10_000;

/** The name of the requested container. Throws if it does not have the requested log. */
function containerFor({ details }: FoundPod, query: LogQuery): string {
  const name = query.container ?? details.defaultContainer;
  const container = details.containers.find(other => other.name === name);
  if (!container) {
    const names = details.containers.map(other => other.name).join(', ');
    throw new NotFoundError(
      `The pod "${details.name}" has no container named "${name}". It has ${names}.`,
    );
  }
  if (query.previous && !container.previous) {
    throw new ConflictError(`The container "${name}" has no previous run`);
  }
  // A container that waits to be restarted still has the log of its last run.
  if (container.state === 'Waiting' && !container.previous) {
    const cause = details.node
      ? container.reason ?? details.status
      : 'its pod is on no node';
    throw new ConflictError(
      `The container "${name}" has not started: ${cause}`,
    );
  }
  return container.name;
}

function explain(
  error: unknown,
  pod: FoundPod,
  container: string,
  { cluster }: AuthorizedCluster,
): Error {
  const { name, node } = pod.details;
  if (error instanceof LogGoneError) {
    return new ConflictError(
      `The node no longer has the log of that run of "${container}"`,
    );
  }
  if (isKubeError(error, 400)) {
    return new ConflictError(`The log cannot be read now: ${error.message}`);
  }
  if (isKubeError(error, 404)) {
    return new NotFoundError(`The pod "${name}" or its node "${node}" is gone`);
  }
  const isRefusal = error instanceof KubeApiError && error.httpCode < 500;
  const need = cluster.workers.shared
    ? " The cluster's syncer must be running, and so must the host's node."
    : " The node must be up, and the cluster's servers must be able to reach its kubelet.";
  const advice = isRefusal ? '' : need;
  const cause = errorMessage(error);
  const message = `The log cannot be read from the node "${node}": ${cause}.${advice}`;
  return unavailable(message, error);
}

/** Sends containers' logs to those who may look into their namespaces. */
export function logViews(
  access: Pick<TenantAccess, 'authorize' | 'withSession'>,
  shutdown: AbortSignal,
  recheckMs: number = RECHECK_MS,
): Handlers<'readLog'> {
  const open = new OpenLogs();

  /** Rejects once the caller has lost access, or once access cannot be checked. */
  async function whileAuthorized(
    first: AuthorizedCluster,
    authorize: () => Promise<AuthorizedCluster>,
    signal: AbortSignal,
  ): Promise<void> {
    await sleep(recheckMs, signal);
    while (!signal.aborted) {
      const { cluster } = await authorize();
      if (cluster.id !== first.cluster.id) {
        throw new NotFoundError(`The cluster "${cluster.name}" is gone`);
      }
      await sleep(recheckMs, signal);
    }
  }

  return {
    async readLog({ caller, name, query, sink, ...path }) {
      const podName = { namespace: path.namespace, name: path.pod };
      const authorize = (): Promise<AuthorizedCluster> =>
        authorizePod(access, caller, name, podName);
      const authorized = await authorize();
      const close = open.add(caller.ref, name);
      const ended = new AbortController();
      const signal = AbortSignal.any([sink.signal, shutdown, ended.signal]);
      try {
        const { pod, streams } = await access.withSession(
          authorized,
          async session => ({
            ...session,
            pod: await readPod(session.client, podName),
          }),
        );
        if (!pod) {
          throw noSuchPod(name, podName);
        }
        const container = containerFor(pod, query);
        whileAuthorized(authorized, authorize, signal).catch(error =>
          ended.abort(error),
        );
        await streamLog(
          streams.withSignal(signal),
          podName,
          { ...query, container },
          sink.send,
        ).catch(error => {
          if (!sink.signal.aborted) {
            throw ended.signal.aborted
              ? error
              : explain(error, pod, container, authorized);
          }
        });
      } finally {
        ended.abort();
        close();
      }
    },
  };
}
