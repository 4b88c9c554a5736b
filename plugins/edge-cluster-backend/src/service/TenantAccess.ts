import {
  ConflictError,
  InputError,
  NotFoundError,
  ServiceUnavailableError,
} from '@backstage/errors';
import type { Settings } from '../config/readSettings';
import type { ClusterPlan } from '../distributions/Distribution';
import { planOf } from '../distributions/planOf';
import type { Tenant, TenantConnections } from '../tenant/TenantConnections';
import { errorMessage } from '../util/errorMessage';
import { assertActsFor, Caller } from './Caller';
import type { ClusterDirectory, FoundCluster } from './ClusterDirectory';

/** A cluster that the caller may work in. */
export interface Inside extends FoundCluster, Tenant {
  /** Throws if the cluster refers to config that is gone. */
  plan(): ClusterPlan;
}

/** The one way into a tenant on a caller's behalf. */
export class TenantAccess {
  constructor(
    private readonly directory: ClusterDirectory,
    private readonly tenants: TenantConnections,
    readonly settings: Settings,
  ) {}

  async inside<T>(
    caller: Caller,
    name: string,
    work: (inside: Inside) => Promise<T>,
  ): Promise<T> {
    const found = await this.directory.find(name);
    const { host, object, cluster } = found;
    const { phase, message, namespace, apiFirstUpAt } = cluster.status;
    const address = object.status?.address;
    assertActsFor(caller, cluster.owner, `work inside "${name}"`);
    if (object.metadata.deletionTimestamp) {
      throw new ConflictError(`The cluster "${name}" is being deleted`);
    }
    if (!apiFirstUpAt || !address) {
      throw new ConflictError(
        `The API of the cluster "${name}" is not up yet (${phase}). ${message}`,
      );
    }
    try {
      const tenant = await this.tenants.get({
        host,
        namespace,
        address,
        internal: cluster.exposure.type === 'ClusterIP',
      });
      return await work({
        ...found,
        ...tenant,
        plan: () => planOf(object, cluster, this.settings, host.config),
      });
    } catch (error) {
      if (
        [InputError, ConflictError, NotFoundError].some(
          refusal => error instanceof refusal,
        )
      ) {
        throw error;
      }
      throw new ServiceUnavailableError(
        `The cluster "${name}" cannot be reached: ${errorMessage(
          error,
        )}. ${message}`.trim(),
      );
    }
  }
}
