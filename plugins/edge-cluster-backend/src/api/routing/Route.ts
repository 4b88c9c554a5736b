import { z } from 'zod';
import type { Settings } from '../../config/readSettings';
import type { BackupService } from '../../features/backups/BackupService';
import type { Caller } from '../authorization/Caller';
import type { CapacityService } from '../../features/views/CapacityService';
import type { ClusterReader } from '../../features/clusters/ClusterReader';
import type { ClusterService } from '../../features/clusters/ClusterService';
import type { CredentialService } from '../../features/access/CredentialService';
import type { FleetService } from '../../features/views/FleetService';
import type { HostService } from '../../features/hosts/HostService';
import type { JoinTokenService } from '../../features/nodes/devices/JoinTokenService';
import type { KubeconfigService } from '../../features/access/KubeconfigService';
import type { LogService, TextSink } from '../../features/views/LogService';
import type { ManifestService } from '../../features/deploy/manifests/ManifestService';
import type { OperationService } from '../../features/backups/OperationService';
import type { ReleaseService } from '../../features/deploy/helm/ReleaseService';
import type { RetireService } from '../../features/nodes/devices/RetireService';
import type { TenantService } from '../../features/views/TenantService';

export interface Services {
  settings: Settings;
  reader: ClusterReader;
  clusters: ClusterService;
  fleet: FleetService;
  hosts: HostService;
  tenants: TenantService;
  capacity: CapacityService;
  logs: LogService;
  kubeconfigs: KubeconfigService;
  joinTokens: JoinTokenService;
  retirements: RetireService;
  credentials: CredentialService;
  manifests: ManifestService;
  releases: ReleaseService;
  backups: BackupService;
  operations: OperationService;
}

export interface RouteRequest<Query> {
  caller: Caller;
  /** The cluster that the path names. */
  name: string;
  params: Record<string, string>;
  query: Query;
  /** Unchecked: the service checks it, for every way in. */
  body: unknown;
  header(name: string): string | undefined;
  /** Where a route whose answer is `streamedText` sends it. */
  sink: TextSink;
}

export interface Route<
  Query extends z.ZodObject = z.ZodObject,
  Answer extends z.ZodType = z.ZodType,
> {
  id: string;
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  summary: string;

  query: Query;
  body?: z.ZodType;
  /** In KiB: 100 unless given. */
  bodyLimit?: number;
  /** 200 unless given. An answer that is `pending` gets 202. */
  status?: number;
  answer: Answer;
  handle(
    services: Services,
    request: RouteRequest<z.output<Query>>,
  ): Promise<z.output<Answer>>;
}

/** The answer of a route that sends plain text as it comes, and returns nothing. */
export const streamedText = z.void();

export const noQuery = z.strictObject({});
export const lossQuery = z.strictObject({
  acceptLoss: z
    .stringbool()
    .optional()
    .describe(
      '"true" goes ahead with a request that would otherwise answer 409 with losses.',
    ),
});

export const writeQuery = lossQuery.extend({
  dryRun: z
    .stringbool()
    .optional()
    .describe(
      '"true" checks the request and answers as usual, but changes nothing.',
    ),
});

/** Ties a handler's types to its schemas. */
export function route<Query extends z.ZodObject, Answer extends z.ZodType>(
  definition: Route<Query, Answer>,
): Route {
  return definition;
}
