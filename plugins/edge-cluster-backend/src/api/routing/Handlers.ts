import type {
  Route,
  RouteOptions,
  Routes,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { z } from 'zod';
import type { Caller } from '../authorization/Caller';
import type { TextSink } from './textSink';

type PathParameter<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | PathParameter<Rest>
  : Path extends `${string}:${infer Name}`
  ? Name
  : never;

/** What a handler gets: each parameter of the path under its own name, and the fields below. */
type RouteRequest<R extends Route> = Record<
  PathParameter<R['path']>,
  string
> & {
  caller: Caller;
  query: z.output<R['query']>;
  options: RouteOptions<R>;
  /** The body is unchecked. The service validates it. */
  body: unknown;
  /** Where a route that answers `streamedText` writes. */
  sink: TextSink;
};

/** One handler for each of the routes. */
export type Handlers<Table extends Routes> = {
  [Id in keyof Table]: (
    request: RouteRequest<Table[Id]>,
  ) => Promise<z.output<Table[Id]['answer']>>;
};
