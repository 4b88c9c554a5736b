import type { z } from 'zod';
import type { Settings } from '../config/readSettings';
import type { Caller } from '../service/Caller';
import type { ClusterDirectory } from '../service/ClusterDirectory';
import type { ClusterService } from '../service/ClusterService';
import type { TenantService } from '../service/TenantService';

export interface Services {
  settings: Settings;
  directory: ClusterDirectory;
  clusters: ClusterService;
  tenants: TenantService;
}

export interface RouteRequest<Query> {
  caller: Caller;
  /** The cluster that the path names. */
  name: string;
  query: Query;
  /** Unchecked: the service checks it, for every way in. */
  body: unknown;
  header(name: string): string | undefined;
}

export interface Route<
  Query extends z.ZodObject = z.ZodObject,
  Answer extends z.ZodType = z.ZodType,
> {
  id: string;
  method: 'get' | 'post' | 'patch' | 'delete';
  path: string;
  summary: string;
  query: Query;
  body?: z.ZodType;
  /** 200 unless given. */
  status?: number;
  answer: Answer;
  handle(
    services: Services,
    request: RouteRequest<z.output<Query>>,
  ): Promise<z.output<Answer>>;
}

/** Ties a handler's types to its schemas. */
export function route<Query extends z.ZodObject, Answer extends z.ZodType>(
  definition: Route<Query, Answer>,
): Route {
  return definition;
}
