import {
  ConflictError,
  InputError,
  NotAllowedError,
  NotFoundError,
  ServiceUnavailableError,
} from '@backstage/errors';
import type { Settings } from '../config/readSettings';
import type { ClusterPlan } from '../distributions/Distribution';
import { planOf } from '../distributions/planOf';
import type { Tenant, TenantConnections } from '../tenant/TenantConnections';
import { errorMessage, stackOf } from '../util/errorMessage';
import type { Authorizer } from './authorization/Authorizer';
import type { Caller } from './authorization/Caller';
import type { ClusterDirectory, FoundCluster } from './ClusterDirectory';
import type { Action, ClusterRights } from './authorization/ClusterRights';

/** A cluster that the caller has been let into. */
export interface AuthorizedCluster extends FoundCluster {
  standing: ClusterRights;
}

/** Such a cluster, with a connection to it. */
export interface TenantSession extends AuthorizedCluster, Tenant {
  /** Throws if the cluster refers to config that is gone. */
  plan(): ClusterPlan;
}

const MAX_VISIT_MS = 90_000;
const REFUSALS = [InputError, ConflictError, NotFoundError, NotAllowedError];

class NotServingError extends ConflictError {}

/** Whether a visit has failed since the cluster is asleep, not up or out of reach. */
export function isAway(error: unknown): boolean {
  return (
    error instanceof NotServingError || error instanceof ServiceUnavailableError
  );
}

/** What was read from a cluster is not kept past a change of its spec, such as sleep. */
export function cacheKeyOf({ object: { metadata } }: FoundCluster): string {
  return `${metadata.uid} ${metadata.generation}`;
}

/** The one way into a tenant on a caller's behalf. */
export class TenantAccess {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly tenants: TenantConnections,
    private readonly authorizer: Authorizer,
    readonly settings: Settings,
  ) {}

  /** Lets in a caller who may do any of `actions`. Its standing answers for those alone. */
  async admit(
    caller: Caller,
    name: string,
    ...actions: [Action, ...Action[]]
  ): Promise<AuthorizedCluster> {
    const found = await this.directory.find(name);
    const rightsFor = await this.authorizer.ask(caller, ...actions);
    const standing = rightsFor(found.cluster);
    if (!actions.some(action => standing.may(action))) {
      standing.assert(actions[0]);
    }
    return { ...found, standing };
  }

  async inside<T>(
    caller: Caller,
    name: string,
    action: Action,
    work: (inside: TenantSession) => Promise<T>,
  ): Promise<T> {
    return this.withSession(await this.admit(caller, name, action), work);
  }

  withSession<T>(
    admitted: AuthorizedCluster,
    work: (inside: TenantSession) => Promise<T>,
  ): Promise<T> {
    const { host, object, cluster } = admitted;
    return this.connect(admitted, tenant =>
      work({
        ...admitted,
        ...tenant,
        plan: () => planOf(object, cluster, this.settings, host.config),
      }),
    );
  }

  /** For work that the caller has been authorised for in another way. */
  async connect<T>(
    found: FoundCluster,
    work: (tenant: Tenant) => Promise<T>,
  ): Promise<T> {
    const { host, object, cluster } = found;
    const { name } = cluster;
    const { phase, message, namespace, apiFirstUpAt } = cluster.status;
    const address = object.status?.address;
    if (object.metadata.deletionTimestamp && !cluster.deletionProtection) {
      throw new ConflictError(`The cluster "${name}" is being deleted`);
    }
    if (cluster.sleeping) {
      throw new NotServingError(
        `The cluster "${name}" is asleep. Set sleeping to false to wake it.`,
      );
    }
    if (!apiFirstUpAt || !address) {
      throw new NotServingError(
        `The API of the cluster "${name}" is not up yet (${phase}). ${message}`,
      );
    }
    const visit = new AbortController();
    const timer = setTimeout(
      () =>
        visit.abort(
          new Error(`it was not done within ${MAX_VISIT_MS / 1000} s`),
        ),
      MAX_VISIT_MS,
    );
    try {
      const tenant = await this.tenants.get({
        host,
        namespace,
        ownerUid: object.metadata.uid,
        address,
      });
      const client = tenant.client.withSignal(visit.signal);
      return await client.inTurn('requests', () =>
        work({
          serverCa: tenant.serverCa,
          client,
          streams: tenant.streams,
          withToken: token => tenant.withToken(token).withSignal(visit.signal),
        }),
      );
    } catch (error) {
      if (
        REFUSALS.some(refusal => error instanceof refusal) ||
        stackOf(error).stack
      ) {
        throw error;
      }
      throw new ServiceUnavailableError(
        `The cluster "${name}" cannot be reached: ${errorMessage(
          error,
        )}. ${message}`.trim(),
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
