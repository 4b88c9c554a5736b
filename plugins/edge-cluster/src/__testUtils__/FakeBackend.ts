import type { DiscoveryApi, FetchApi } from '@backstage/core-plugin-api';
import type { Loss } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import {
  capacity,
  cluster,
  grant,
  node,
  options,
  owner,
  page,
  pod,
  service,
} from './fixtures';

const BASE_URL = 'http://localhost/api/edge-cluster';

export interface Call {
  query: Record<string, string>;
  body: unknown;
}

/**
 * A path below `/v1/`, less `clusters/store-042/`: `fleet`, `pods/shop/web-1/logs`,
 * and `cluster` for the cluster itself. With a method in front, as in
 * `PATCH cluster`, it takes the place of the path's own handler for that method.
 */
type Route = string;
/** Answers with a body to send as JSON, or with a whole `Response`. */
export type Handler = (call: Call) => object | Promise<object>;

/** A handler that answers with an error in Backstage's shape. */
export function refuse(
  statusCode: number,
  name: string,
  message: string,
  extra: object = {},
): Handler {
  return () =>
    new Response(
      JSON.stringify({
        error: { name, message },
        response: { statusCode },
        ...extra,
      }),
      {
        status: statusCode,
        headers: { 'Content-Type': 'application/json' },
      },
    );
}

/** Refuses a write for one loss until that is accepted, and then leaves it to `handler`. */
export function losing(loss: Loss, handler: Handler): Handler {
  const refusal = refuse(409, 'ConflictError', 'It loses', { losses: [loss] });
  return call => (call.query.acceptLoss ? handler : refusal)(call);
}

/** A handler that refuses one field of a request. */
export function refuseField(
  statusCode: number,
  path: string,
  message: string,
): Handler {
  const fields = [{ path, message }];
  const error = { name: 'Error', message: `${path}: ${message}`, fields };
  return refuse(statusCode, error.name, error.message, { error });
}

export const dropConnection: Handler = () =>
  Promise.reject(new TypeError('Failed to fetch'));

/** Answers at the level of `fetch`, so that tests cover the real client. It starts with one Ready cluster, which the user owns. */
export class FakeBackend {
  readonly handlers: Record<Route, Handler> = {
    options: () => options,
    cluster: () => cluster(),
    capacity: () => capacity,
    'node-counts': () => ({
      clusters: { 'store-042': { ready: 3, total: 4 } },
    }),
    nodes: () => page([node]),
    pods: () => page([pod('web-1')]),
    services: () => page([service]),
    releases: () => page([]),
    inventories: () => page([]),
    'join-tokens': () => page([]),
    enrolments: () => page([]),
    permissions: () => owner,
    events: () => page([]),
    kubeconfigs: () => page([]),
    'deleted-clusters': () => page([]),
    'POST kubeconfigs': () => ({ ...grant, kubeconfig: 'token: secret-token' }),
    'oidc-kubeconfig': () => ({ kubeconfig: 'exec: oidc-login' }),
  };
  readonly #calls: Array<[Route, Call, RequestInit?]> = [];

  readonly discoveryApi: DiscoveryApi = { getBaseUrl: async () => BASE_URL };

  readonly fetchApi: FetchApi = {
    fetch: async (input, init) => {
      const url = new URL(String(input));
      const path = url.href.slice(`${BASE_URL}/v1/`.length).split('?')[0];
      const target = path.replace(/^clusters\/store-042\/?/, '') || 'cluster';
      const write = `${init?.method} ${target}`;
      const route = (write in this.handlers ? write : target) as Route;
      const call = {
        query: Object.fromEntries(url.searchParams),
        body: init?.body && JSON.parse(String(init.body)),
      };
      this.#calls.push([route, call, init]);
      const handler =
        this.handlers[route] ??
        refuse(404, 'NotFoundError', `No handler for ${write}`);
      const answer = await handler(call);
      return answer instanceof Response
        ? answer
        : new Response(JSON.stringify(answer));
    },
  };

  calls(route: Route): Call[] {
    return this.#calls.filter(([to]) => to === route).map(([, call]) => call);
  }

  /** What `fetch` was given for each call, with its headers and its signal. */
  requests(route: Route): RequestInit[] {
    return this.#calls
      .filter(([to]) => to === route)
      .map(([, , init]) => init ?? {});
  }
}
