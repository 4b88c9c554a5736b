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
import { isServerDown } from '../kube/errors';
import { isAsleep } from '../model/EdgeCluster';
import type { Tenant, TenantConnections } from '../tenant/TenantConnections';
import { errorMessage, stackOf } from '../util/errorMessage';
import { unavailable } from '../util/httpErrors';
import { withTimeout } from '../util/timing';
import type { Authorizer } from './authorization/Authorizer';
import type { Caller } from './authorization/Caller';
import type { Action, ClusterRights } from './authorization/ClusterRights';
import type { ClusterDirectory, FoundCluster } from './ClusterDirectory';

/** A cluster that the caller is authorised for. */
export interface AuthorizedCluster extends FoundCluster {
  rights: ClusterRights;
}

/** An authorised cluster with a connection to its API. */
export interface TenantSession extends AuthorizedCluster, Tenant {
  /** Throws if the cluster refers to config that is gone. */
  plan(): ClusterPlan;
}

const SESSION_TIMEOUT_MS = 90_000;
const TOO_SLOW = `it was not done within ${SESSION_TIMEOUT_MS / 1000} s`;
const REFUSALS = [InputError, ConflictError, NotFoundError, NotAllowedError];

class NotServingError extends ConflictError {}

/** Whether a session has failed because the cluster is asleep, not up yet or unreachable. */
export function isAway(error: unknown): boolean {
  return (
    error instanceof NotServingError || error instanceof ServiceUnavailableError
  );
}

/** Changes with the spec, so that nothing read from a cluster is served after a change such as sleep. */
export function cacheKeyOf({ object: { metadata } }: FoundCluster): string {
  return `${metadata.uid} ${metadata.generation}`;
}

/** Authorises callers, and connects to tenants on their behalf. */
export class TenantAccess {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly tenants: TenantConnections,
    private readonly authorizer: Authorizer,
    readonly settings: Settings,
  ) {}

  /** Throws unless the caller may do one of `actions`. The rights that it returns answer only for those actions. */
  async authorize(
    caller: Caller,
    name: string,
    ...actions: [Action, ...Action[]]
  ): Promise<AuthorizedCluster> {
    const found = await this.directory.find(name);
    const rightsFor = await this.authorizer.ask(caller, ...actions);
    const rights = rightsFor(found.cluster);
    if (!actions.some(action => rights.may(action))) {
      rights.assert(actions[0]);
    }
    return { ...found, rights };
  }

  async withTenant<T>(
    caller: Caller,
    name: string,
    action: Action,
    work: (session: TenantSession) => Promise<T>,
  ): Promise<T> {
    return this.withSession(await this.authorize(caller, name, action), work);
  }

  withSession<T>(
    authorized: AuthorizedCluster,
    work: (session: TenantSession) => Promise<T>,
  ): Promise<T> {
    const { host, object, cluster } = authorized;
    return this.connect(authorized, tenant =>
      work({
        ...authorized,
        ...tenant,
        plan: () => planOf(object, cluster, this.settings, host.config),
      }),
    );
  }

  /** Connects without authorising. The caller of this method must have done that. */
  async connect<T>(
    found: FoundCluster,
    work: (tenant: Tenant) => Promise<T>,
  ): Promise<T> {
    const { object, cluster } = found;
    const { name } = cluster;
    if (object.metadata.deletionTimestamp && !cluster.deletionProtection) {
      throw new ConflictError(`The cluster "${name}" is being deleted`);
    }
    if (isAsleep(object)) {
      throw new NotServingError(
        `The cluster "${name}" is asleep. Set sleeping to false to wake it.`,
      );
    }
    return this.dial(found, work);
  }

  /** Like `connect`, but also tries a cluster that is on its way to sleep or to deletion. */
  async dial<T>(
    { host, object, cluster }: FoundCluster,
    work: (tenant: Tenant) => Promise<T>,
  ): Promise<T> {
    const { name } = cluster;
    const { phase, message, namespace, apiFirstUpAt } = cluster.status;
    const address = object.status?.address;
    if (!apiFirstUpAt || !address) {
      throw new NotServingError(
        `The API of the cluster "${name}" is not up yet (${phase}). ${message}`,
      );
    }
    const use = async (signal: AbortSignal): Promise<T> => {
      const tenant = await this.tenants.get({
        host,
        namespace,
        ownerUid: object.metadata.uid,
        address,
      });
      const client = tenant.client.withSignal(signal);
      return client.inTurn('requests', () =>
        work({
          serverCa: tenant.serverCa,
          client,
          streams: tenant.streams,
          withToken: token => tenant.withToken(token).withSignal(signal),
        }),
      );
    };
    return withTimeout(SESSION_TIMEOUT_MS, use, { message: TOO_SLOW }).catch(
      error => {
        const isBug = stackOf(error).stack;
        if (isBug || REFUSALS.some(refusal => error instanceof refusal)) {
          throw error;
        }
        // A wake or an upgrade stops the API for a moment, which is no fault.
        const problem =
          ['Provisioning', 'Updating'].includes(phase) && isServerDown(error)
            ? `The API of the cluster "${name}" is starting. Try again in a moment`
            : `The cluster "${name}" cannot be reached: ${errorMessage(error)}`;
        throw unavailable(`${problem}. ${message}`.trim(), error);
      },
    );
  }
}
