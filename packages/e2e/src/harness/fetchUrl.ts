import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Answer } from './request';

/** Calls a URL of the sandbox's gateway. A browser takes every name under `localhost` for loopback, but Node's resolver may not. */
export async function fetchUrl(
  url: string,
  { timeoutMs = 5_000 }: { timeoutMs?: number } = {},
): Promise<Answer<string>> {
  const { host, hostname } = new URL(url);
  if (!hostname.endsWith('.localhost')) {
    throw new Error(`${url} is not a URL of the sandbox's gateway`);
  }
  const request = get(url, {
    hostname: '127.0.0.1',
    headers: { host },
    agent: false,
    signal: AbortSignal.timeout(timeoutMs),
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return { status: Number(response.statusCode), body: await text(response) };
}
