import type { JsonObject } from '@backstage/types';
import {
  EdgeClusterClient,
  ROUTES,
  type Cluster,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';

type RouteId = keyof typeof ROUTES;

export interface SentRequest {
  /** The path's parameters, by the names that the route gives them. */
  params: Record<string, string>;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: JsonObject;
}

/** An error answer in Backstage's format. */
export function refuse(
  status: number,
  name: string,
  message: string,
  fields: object = {},
): Response {
  const body = {
    error: { name, message },
    response: { statusCode: status },
    ...fields,
  };
  return Response.json(body, { status });
}

/** A cluster as the API shows it just after its creation. */
export function testCluster({
  name = 'a',
  ...fields
}: Partial<Cluster> = {}): Cluster {
  return {
    name,
    id: 'id1',
    entityRef: `resource:default/${name}`,
    owner: 'platform',
    host: 'default',
    distribution: 'k3s',
    version: 'v1',
    profile: 'default',
    servers: 1,
    workers: { count: 0 },
    storage: { size: '2Gi' },
    exposure: { type: 'LoadBalancer' },
    network: { podCidr: '10.52.0.0/16', serviceCidr: '10.53.0.0/16' },
    sleeping: false,
    deletionProtection: false,
    createdAt: '2026-01-01T00:00:00Z',
    generation: 1,
    etag: '"1"',
    status: {
      phase: 'Provisioning',
      message: '',
      observedGeneration: 0,
      namespace: 'ec-id1',
      conditions: [],
    },
    ...fields,
  };
}

/** The real client, whose `fetch` records each request and gives the answer that a test has scripted. It knows none of the backend's rules. */
export class ScriptedApi {
  /** A mock for each route, which returns a `Response` or the body of a success. */
  readonly routes = Object.fromEntries(
    Object.keys(ROUTES).map(id => [
      id,
      jest
        .fn()
        .mockImplementation(() =>
          refuse(400, 'Error', `${id} has no scripted answer`),
        ),
    ]),
  ) as Record<RouteId, jest.Mock<unknown, [SentRequest]>>;

  readonly client = new EdgeClusterClient({
    discoveryApi: { getBaseUrl: async () => 'http://localhost' },
    fetchApi: {
      fetch: (url, init) => this.#answer(new URL(String(url)), init),
    },
  });

  sent(id: RouteId): SentRequest[] {
    return this.routes[id].mock.calls.map(([request]) => request);
  }

  /** The requests to a route that were no dry runs. */
  writes(id: RouteId): SentRequest[] {
    return this.sent(id).filter(({ query }) => query.dryRun !== 'true');
  }

  async #answer(url: URL, init: RequestInit = {}): Promise<Response> {
    for (const [id, { method, path }] of Object.entries(ROUTES)) {
      const pattern = `^/v1${path.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`;
      const match = new RegExp(pattern).exec(url.pathname);
      if (match && method.toUpperCase() === init.method) {
        const answer = await this.routes[id as RouteId]({
          params: { ...match.groups },
          query: Object.fromEntries(url.searchParams),
          headers: Object.fromEntries(new Headers(init.headers)),
          body: JSON.parse(String(init.body ?? '{}')),
        });
        init.signal?.throwIfAborted();
        return answer instanceof Response ? answer : Response.json(answer);
      }
    }
    throw new Error(`There is no route ${init.method} ${url.pathname}`);
  }
}
