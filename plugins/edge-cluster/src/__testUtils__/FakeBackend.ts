import type { DiscoveryApi, FetchApi } from '@backstage/core-plugin-api';
import {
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

/** Takes the place of the path's own handler, for one method. */
type WriteRoute = `${'POST' | 'DELETE'} ${string}`;
type Route =
  | 'options'
  | 'cluster'
  | 'permissions'
  | 'events'
  | 'oidc-kubeconfig'
  | 'nodes'
  | 'pods'
  | 'services'
  | 'kubeconfigs'
  | 'join-tokens'
  | WriteRoute;
type Handler = (call: Call) => object | Promise<object>;

/** A handler that answers with an error in Backstage's shape. */
export function refuse(
  statusCode: number,
  name: string,
  message: string,
): Handler {
  return () =>
    new Response(
      JSON.stringify({ error: { name, message }, response: { statusCode } }),
      {
        status: statusCode,
        headers: { 'Content-Type': 'application/json' },
      },
    );
}

export const dropConnection: Handler = () =>
  Promise.reject(new TypeError('Failed to fetch'));

/** Answers at the level of `fetch`, so that tests cover the real client. It starts with one Ready cluster, which the user owns. */
export class FakeBackend {
  readonly handlers: Record<Route, Handler> = {
    options: () => options,
    cluster: () => cluster(),
    nodes: () => page([node]),
    pods: () => page([pod('web-1')]),
    services: () => page([service]),
    'join-tokens': () => page([]),
    permissions: () => owner,
    events: () => page([]),
    kubeconfigs: () => page([]),
    'POST kubeconfigs': () => ({ ...grant, kubeconfig: 'token: secret-token' }),
    'oidc-kubeconfig': () => ({ kubeconfig: 'exec: oidc-login' }),
  };
  readonly #calls: Array<[Route, Call]> = [];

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
      this.#calls.push([route, call]);
      const answer = await this.handlers[route](call);
      return answer instanceof Response
        ? answer
        : new Response(JSON.stringify(answer));
    },
  };

  calls(route: Route): Call[] {
    return this.#calls.filter(([to]) => to === route).map(([, call]) => call);
  }
}
