import { InputError, ResponseError } from '@backstage/errors';
import { EDGE_CLUSTER_PLUGIN_ID, INITIATOR_HEADER } from '../constants';
import { ROUTES } from '../routes/allRoutes';
import { OPTION_HEADERS, streamedText, type Route } from '../routes/Route';
import type {
  CreateOptions,
  EdgeClusterApi,
  UpdateOptions,
} from './EdgeClusterApi';

const DEFAULT_TIMEOUT_MS = 45_000;

/** @public */
export interface EdgeClusterClientOptions {
  discoveryApi: { getBaseUrl(pluginId: string): Promise<string> };
  fetchApi?: { fetch: typeof fetch };
}

interface Call {
  path: string;
  body?: string;
  query?: object;
  options: CreateOptions & UpdateOptions;
}

function pathSegment(name: unknown): string {
  // In a URL, "", "." and ".." would lead to another route.
  if (typeof name !== 'string' || /^\.{0,2}$/.test(name)) {
    throw new InputError(`"${name}" is not a name`);
  }
  return encodeURIComponent(name);
}

/** Reads a method's arguments in the order that `EdgeClusterApi` gives them. */
function readArguments(route: Route, [...args]: unknown[]): Call {
  const path = route.path.replace(/(:namespace\/)?:\w+/g, (_, namespaced) => {
    if (!namespaced) {
      return pathSegment(args.shift());
    }
    const { namespace, name } = args.shift() as Record<string, unknown>;
    return `${pathSegment(namespace)}/${pathSegment(name)}`;
  });
  const body = route.body && JSON.stringify(args.shift() ?? {});
  const query = route.query && (args.shift() as object | undefined);
  const options = args.shift() ?? {};
  return { path, body, query: route.toQuery?.(query) ?? query, options };
}

function definedEntries(record: object): Array<[string, string]> {
  return Object.entries(record).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
}

function searchOf(route: Route, { query, options }: Call): string {
  const { dryRun, acceptLoss, ...others } = options;
  const search = new URLSearchParams([
    ...definedEntries(query ?? {}),
    ...definedEntries(others).filter(([key]) => route.flags?.shape[key]),
    // These go to every route, so that a route without dry runs refuses one and does not carry it out.
    ...definedEntries({
      dryRun: dryRun || undefined,
      acceptLoss: acceptLoss || undefined,
    }),
  ]).toString();
  return search && `?${search}`;
}

async function send(
  { discoveryApi, fetchApi }: EdgeClusterClientOptions,
  route: Route,
  args: unknown[],
): Promise<Response> {
  const call = readArguments(route, args);
  const { path, body, options } = call;
  const base = await discoveryApi.getBaseUrl(EDGE_CLUSTER_PLUGIN_ID);
  const url = `${base}/v1${path}${searchOf(route, call)}`;
  const timeout = AbortSignal.timeout(route.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const response = await (fetchApi?.fetch ?? fetch)(url, {
    method: route.method.toUpperCase(),
    headers: Object.fromEntries(
      definedEntries({
        Authorization: options.token && `Bearer ${options.token}`,
        'Content-Type': body && 'application/json',
        [INITIATOR_HEADER]: options.initiator,
        [OPTION_HEADERS.idempotencyKey]: options.idempotencyKey,
        [OPTION_HEADERS.ifMatch]: options.ifMatch,
      }),
    ),
    body,
    signal: options.signal
      ? AbortSignal.any([options.signal, timeout])
      : timeout,
  });
  if (!response.ok) {
    throw await ResponseError.fromResponse(response);
  }
  return response;
}

/** Yields the text in pieces as it arrives. A piece need not end at a line break. The first piece is empty, and says that the stream is open. */
async function* streamText(
  request: () => Promise<Response>,
): AsyncIterable<string> {
  const reader = (await request()).body?.getReader();
  const decoder = new TextDecoder();
  try {
    yield '';
    let read = await reader?.read();
    while (read && !read.done) {
      yield decoder.decode(read.value, { stream: true });
      read = await reader?.read();
    }
  } finally {
    await reader?.cancel().catch(() => {});
  }
}

function callRoute(
  apis: EdgeClusterClientOptions,
  route: Route,
  args: unknown[],
): unknown {
  if (route.answer === streamedText) {
    return streamText(() => send(apis, route, args));
  }
  return send(apis, route, args).then(response =>
    // A 204 has no body, so the status alone tells whether the work is done.
    route.status === 204
      ? { pending: response.status === 202 }
      : response.json(),
  );
}

/** @public */
export interface EdgeClusterClient extends EdgeClusterApi {}

/** The typed client of the REST API, for the browser and for Node. @public */
export class EdgeClusterClient {
  readonly #apis: EdgeClusterClientOptions;

  constructor(apis: EdgeClusterClientOptions) {
    this.#apis = apis;
  }

  static {
    for (const [id, route] of Object.entries<Route>(ROUTES)) {
      Object.assign(this.prototype, {
        [id](this: EdgeClusterClient, ...args: unknown[]): unknown {
          return callRoute(this.#apis, route, args);
        },
      });
    }
  }
}
