import type {
  LogQuery,
  PodName,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Readable } from 'node:stream';
import type { KubeClient } from '../../kube/KubeClient';
import { Kinds, resourcePath } from '../../kube/objects';
import { MIN_COST, MIB, TenantBudget } from '../../kube/TenantBudget';

/** docs/limits.md states these. */
export const LOG_LIMITS = {
  bytes: 16 * MIB,
  startMs: 15_000,
  wholeMs: 10 * 60_000,
};

const DEFAULT_LINES = 1_000;

/** Takes a log until it ends, or until `signal` says that its time is up. */
export type LogConsumer = (
  chunks: AsyncIterable<Buffer>,
  signal: AbortSignal,
) => Promise<void>;

async function* bounded(
  body: Readable,
  signal: AbortSignal,
  allowance?: TenantBudget,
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
    allowance?.logs.spend(chunk.length + MIN_COST);
    await allowance?.logs.settle(signal);
  }
}

/** Hands over a container's log once the kubelet has begun to send it. It is read no faster than it is taken. */
export async function streamLog(
  client: KubeClient,
  pod: PodName,
  query: LogQuery,
  consume: LogConsumer,
): Promise<void> {
  const { startMs, wholeMs } = LOG_LIMITS;
  const start = new AbortController();
  const timer = setTimeout(
    () => start.abort(new Error(`no answer within ${startMs / 1000} s`)),
    startMs,
  );
  const request = {
    path: `${resourcePath(Kinds.Pod, pod)}/log`,
    query: { ...query, tailLines: query.tailLines ?? DEFAULT_LINES },
    // The API server refuses text/plain, though that is what it sends.
    accept: 'application/json, */*',
    timeoutMs: wholeMs,
  };
  try {
    await client.withSignal(start.signal).exchange(request, (body, signal) => {
      clearTimeout(timer);
      return consume(bounded(body, signal, client.transport.allowance), signal);
    });
  } finally {
    clearTimeout(timer);
    // Hangs up on a log that was not read to its end.
    start.abort();
  }
}
