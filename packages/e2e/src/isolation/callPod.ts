import { request, type RequestOptions } from 'node:https';
import { env } from '../harness';
import { type PodPort, withPortForward } from '../support/portForward';

function statusOf(options: RequestOptions, body?: string): Promise<number> {
  return new Promise((resolve, reject) => {
    request({ ...options, agent: false, signal: AbortSignal.timeout(30_000) })
      .on('response', response => resolve(Number(response.resume().statusCode)))
      .on('error', reject)
      .end(body);
  });
}

/** Sends one HTTPS request to a pod on the host, by a port-forward, and gives the answer's status. */
export function callPod(
  target: PodPort,
  options: RequestOptions,
  body?: string,
): Promise<number> {
  return withPortForward(env.hosts.default, target, port =>
    statusOf({ ...options, host: '127.0.0.1', port }, body),
  );
}
