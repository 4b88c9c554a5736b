import type {
  LogQuery,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Readable } from 'node:stream';
import type { TextSink } from '../../api/routing/textSink';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, resourcePath } from '../../kube/objects';
import { MIN_COST, TenantBudget } from '../../kube/TenantBudget';
import { withTimeout } from '../../util/timing';
import { MIB } from '../../util/units';

/** docs/limits.md states these. */
export const LOG_LIMITS = {
  bytes: 16 * MIB,
  startMs: 15_000,
  wholeMs: 10 * 60_000,
};

const DEFAULT_LINES = 1_000;

// A kubelet that has already sent 200 writes its error as the log's only text, without a newline.
const KUBELET_ERROR =
  /^(unable to retrieve container logs for \S+|failed to (try resolving symlinks in path|open log file) "\/.*)$/;
// Such an error follows the headers at once, while a followed log may stay silent.
const KUBELET_ERROR_WAIT_MS = 500;

/** The kubelet has lost the container, or its log file. */
export class LogGoneError extends Error {}

async function* bounded(
  body: Readable,
  signal: AbortSignal,
  budget?: TenantBudget,
): AsyncGenerator<Buffer> {
  let room = LOG_LIMITS.bytes;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    yield chunk.subarray(0, room);
    room -= chunk.length;
    if (room < 0) {
      yield Buffer.from(
        `\n[The log is cut here, at ${LOG_LIMITS.bytes / MIB} MiB.]\n`,
      );
      return;
    }
    budget?.logs.spend(chunk.length + MIN_COST);
    await budget?.logs.settle(signal);
  }
}

/** The same chunks, unless the first is the kubelet's error. */
async function withoutKubeletError(
  chunks: AsyncGenerator<Buffer>,
): Promise<AsyncIterable<Buffer>> {
  const first = chunks.next();
  const early = await withTimeout(KUBELET_ERROR_WAIT_MS, first).catch(
    () => undefined,
  );
  if (KUBELET_ERROR.test(String(early?.value))) {
    throw new LogGoneError();
  }
  return (async function* all() {
    const { done, value } = await first;
    if (!done) {
      yield value;
      yield* chunks;
    }
  })();
}

/** Sends a container's log once the kubelet has begun to answer. It is read no faster than `send` takes it. */
export async function streamLog(
  client: KubeClient,
  pod: PodName,
  query: LogQuery,
  send: TextSink['send'],
): Promise<void> {
  const request = {
    path: `${resourcePath(Kinds.Pod, pod)}/log`,
    query: { ...query, tailLines: query.tailLines ?? DEFAULT_LINES },
    // The API server refuses text/plain, though that is what it sends.
    accept: 'application/json, */*',
  };
  const relay = async (signal: AbortSignal): Promise<void> => {
    const body = await withTimeout(
      LOG_LIMITS.startMs,
      client.open(request, signal),
    );
    const chunks = bounded(body, signal, client.budget);
    await send(await withoutKubeletError(chunks), signal);
  };
  // Aborting hangs up on a log that was not read to its end.
  const ended = new AbortController();
  const { signal } = client.withSignal(ended.signal);
  await withTimeout(LOG_LIMITS.wholeMs, relay, { signal }).finally(() =>
    ended.abort(),
  );
}
