import { get, type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { parse } from 'yaml';

const TIMEOUT_MS = 10_000;

/** The body of a 200, over a connection of its own. Anything else throws. */
export function getText(url: string, options: RequestOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    get(url, { ...options, agent: false, signal }, response => {
      text(response).then(
        body =>
          response.statusCode === 200
            ? resolve(body)
            : reject(new Error(`${url} answered ${response.statusCode}`)),
        reject,
      );
    }).on('error', reject);
  });
}

/** Reads with a kubeconfig as kubectl would, without the time that kubectl takes to start. */
export function getWith(kubeconfig: string, path: string): Promise<string> {
  const { clusters, users } = parse(kubeconfig);
  const { cluster } = clusters[0];
  return getText(cluster.server + path, {
    ca: Buffer.from(cluster['certificate-authority-data'], 'base64'),
    headers: { Authorization: `Bearer ${users[0].user.token}` },
  });
}
