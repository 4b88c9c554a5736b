import { EDGE_CLUSTER_PLUGIN_ID } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { fetchAs, type Caller } from './callers';
import { env } from './env';

export interface Answer<Body> {
  status: number;
  /** Undefined if the answer is empty, and its text if it is not JSON. */
  body: Body;
}

export interface ErrorBody {
  error: { name: string; message: string };
}

/** Calls any plugin. `path` starts after `/api`. A string body is sent as it is. */
export async function requestBackstage<Body = ErrorBody>(
  as: Caller,
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
): Promise<Answer<Body>> {
  const response = await fetchAs(as)(`${env.backendUrl}/api${path}`, {
    method,
    headers: { 'Content-Type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  });
  const text = await response.text();
  const isJson = response.headers.get('Content-Type')?.includes('json');
  return {
    status: response.status,
    body: isJson && text ? JSON.parse(text) : text || undefined,
  };
}

/** Calls the REST API without the client. `path` starts after `/v1`. */
export function request<Body = ErrorBody>(
  as: Caller,
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
): Promise<Answer<Body>> {
  const fullPath = `/${EDGE_CLUSTER_PLUGIN_ID}/v1${path}`;
  return requestBackstage(as, method, fullPath, body, headers);
}

/** The body of a success. Anything else throws, with the server's words. */
export function bodyOf<Body>({ status, body }: Answer<Body>): Body {
  if (status >= 300) {
    throw new Error(`Backstage answered ${status}: ${JSON.stringify(body)}`);
  }
  return body;
}
