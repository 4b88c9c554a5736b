import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import type { TenantBudget } from './TenantBudget';

/** How to reach an API server, with credentials that are valid now. */
export interface Connection {
  /** May have a path, which every request's path is appended to. */
  url: URL;
  options: RequestOptions;
}

export interface Transport {
  connection(): Promise<Connection>;
  /** Ends every open socket. */
  close(): void;
  /** Only a tenant's transport has a budget. */
  budget?: TenantBudget;
}

type Query = Record<string, string | number | boolean | undefined>;

export interface KubeRequest {
  path: string;
  method?: string;
  query?: Query;
  body?: unknown;
  contentType?: string;
  accept?: string;
  timeoutMs?: number;
  /** Called if the answer is a 201. */
  onCreated?(): void;
  /** Called with the `Warning` headers of a successful answer. */
  onWarnings?(headers: string[]): void;
}

export function requestUrl(base: URL, path: string, query: Query = {}): URL {
  const url = new URL(base);
  const wanted = url.pathname.replace(/\/+$/, '') + path;
  url.pathname = wanted;
  // URL encoding keeps a name such as "..", which would then address another object.
  if (url.pathname !== wanted) {
    throw new Error('a name cannot be part of a URL path');
  }
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) {
      url.searchParams.set(key, String(value));
    }
  }
  return url;
}

/** Resolves once the response's headers have come, whatever its status. */
export async function sendRequest(
  transport: Transport,
  request: KubeRequest,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { url, options } = await transport.connection();
  const { method = 'GET', path, query } = request;
  const body = request.body === undefined ? '' : JSON.stringify(request.body);
  const headers = {
    ...options.headers,
    Accept: request.accept ?? 'application/json',
    'User-Agent': 'edge-cluster',
    ...(body && {
      'Content-Type': request.contentType ?? 'application/json',
      'Content-Length': Buffer.byteLength(body),
    }),
  };
  const outgoing = (url.protocol === 'http:' ? http : https).request(
    requestUrl(url, path, query),
    { ...options, method, headers, signal },
  );
  return new Promise<IncomingMessage>((resolve, reject) => {
    outgoing
      .on('response', resolve)
      .on('error', reject)
      .end(body || undefined);
  }).catch((error: NodeJS.ErrnoException) =>
    // The server may close a kept-alive socket just as it is reused.
    outgoing.reusedSocket && error.code === 'ECONNRESET' && method === 'GET'
      ? sendRequest(transport, request, signal)
      : Promise.reject(error),
  );
}
