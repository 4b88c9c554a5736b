import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';

/** A TLS server and the identity to show it. Without `ca`, the server is not verified. */
export interface Connection {
  server: string;
  ca: string | undefined;
  cert?: string;
  key?: string;
}

export interface Call {
  path: string;
  method?: string;
  headers?: Record<string, string>;
  body?: unknown;
  /** Covers the whole exchange, including the body of the answer. */
  timeoutMs?: number;
}

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof HttpError && statuses.includes(error.status);
}

/** Gives a successful answer as a stream, and throws an HttpError for any other. */
export async function open(
  { server, ...tls }: Connection,
  { path, method = 'GET', headers, body, timeoutMs = 10_000 }: Call,
): Promise<IncomingMessage> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(new URL(path, server), {
      ...tls,
      rejectUnauthorized: tls.ca !== undefined,
      method,
      headers: { 'content-type': 'application/json', ...headers },
      signal: AbortSignal.timeout(timeoutMs),
    })
      .on('response', resolve)
      .on('error', reject)
      .end(body === undefined ? undefined : JSON.stringify(body));
  });
  const status = response.statusCode ?? 0;
  if (status >= 300) {
    throw new HttpError(
      status,
      `${method} ${path} answered ${status}: ${(await text(response)).trim()}`,
    );
  }
  return response;
}

export async function fetchText(
  connection: Connection,
  call: Call,
): Promise<string> {
  return text(await open(connection, call));
}

export async function fetchJson<T>(
  connection: Connection,
  call: Call,
): Promise<T> {
  return JSON.parse(await fetchText(connection, call)) as T;
}
