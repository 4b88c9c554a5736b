import type {
  RouteOptions,
  ROUTES,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { z } from 'zod';
import type { Caller } from '../authorization/Caller';
import type { TextSink } from './textSink';

type Table = typeof ROUTES;

type PathParameter<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | PathParameter<Rest>
  : Path extends `${string}:${infer Name}`
  ? Name
  : never;

/** What a handler gets: each parameter of the path under its own name, and the fields below. */
export type RouteRequest<Id extends keyof Table> = Record<
  PathParameter<Table[Id]['path']>,
  string
> & {
  caller: Caller;
  query: Table[Id] extends { query: infer Query } ? z.output<Query> : unknown;
  options: RouteOptions<Table[Id]>;
  /** The body is unchecked. The handler validates it. */
  body: unknown;
  /** Where a route that answers `streamedText` writes. */
  sink: TextSink;
};

/** One handler for each of these routes, or of all. */
export type Handlers<Ids extends keyof Table = keyof Table> = {
  [Id in Ids]: (
    request: RouteRequest<Id>,
  ) => Promise<z.output<Table[Id]['answer']>>;
};
