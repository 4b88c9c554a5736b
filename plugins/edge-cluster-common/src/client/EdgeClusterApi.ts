import type { z } from 'zod';
import type { ROUTES } from '../routes/allRoutes';
import type { Route } from '../routes/Route';

/** What every call of the client takes as its last argument. @public */
export interface RequestOptions {
  /** A Backstage token. In the browser the fetch API adds it. */
  token?: string;
  signal?: AbortSignal;
  /** The subject of the service that started the task. Only for the scaffolder. */
  initiator?: string;
}

/** @public */
export interface WriteOptions extends RequestOptions {
  /** Check everything and answer as usual, but change nothing. */
  dryRun?: boolean;
  /** Go ahead although the request causes the losses that {@link lossesOf} reads from its refusal. */
  acceptLoss?: boolean;
}

/** @public */
export interface CreateOptions extends WriteOptions {
  /** Makes the call safe to repeat: a repeat with the same key returns what the first call began. */
  idempotencyKey?: string;
}

/** @public */
export interface UpdateOptions extends WriteOptions {
  /** The `etag` of the cluster as it was read. If the cluster has changed since, the answer is 412. */
  ifMatch?: string;
}

/** @public */
export interface DeleteOptions extends WriteOptions {
  /** Delete only if the cluster of that name has this id. A cluster with another id counts as not found. */
  id?: string;
  /** Take no last backup, even if the deletion is waiting for one. */
  skipBackup?: boolean;
}

type PathArguments<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `namespace/:${infer Tail}`
    ? [object: { namespace: string; name: string }, ...PathArguments<Tail>]
    : [name: string, ...PathArguments<Rest>]
  : [];

/** A body or a query can be left out if it has no required field. */
type Argument<Schema> = {} extends z.output<Schema>
  ? [input?: z.output<Schema>]
  : [input: z.output<Schema>];

type BodyArgument<R> = R extends { body: infer Body } ? Argument<Body> : [];

type QueryArgument<R> = R extends { toQuery(value: infer Value): object }
  ? [value: Value]
  : R extends { query: infer Query }
  ? Argument<Query>
  : [];

/** The options that a route's `flags` and `headers` declare. @internal */
export type RouteOptions<R> = (R extends { flags: infer Flags }
  ? z.output<Flags>
  : {}) &
  (R extends { headers: ReadonlyArray<infer Name extends string> }
    ? Partial<Record<Name, string>>
    : {});

type Method<R extends Route> = (
  ...args: [
    ...PathArguments<R['path']>,
    ...BodyArgument<R>,
    ...QueryArgument<R>,
    ...[options?: RequestOptions & RouteOptions<R>],
  ]
) => R['answer'] extends z.ZodVoid
  ? AsyncIterable<string>
  : Promise<z.output<R['answer']>>;

/**
 * The REST API, with one method for each operation in openapi.yaml. A refusal rejects with a
 * `ResponseError`, whose `statusCode` is 400 for bad input, 403 when forbidden, 404 for no such
 * cluster, 409 for a name that is taken or a cluster whose API is not up, and 503 for a host or
 * tenant that cannot be reached. Its `cause.message` says why.
 * @public
 */
export type EdgeClusterApi = {
  -readonly [Id in keyof typeof ROUTES]: Method<(typeof ROUTES)[Id]>;
};
