import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { readCapacity } from './capacity';
import type { Caller } from '../../api/authorization/Caller';
import type { WatchedListCache } from './WatchedListCache';
import type { TenantAccess } from '../../api/TenantAccess';
import type { TenantWatches } from './TenantWatches';

/** What a cluster's nodes offer and its pods ask for. */
export class CapacityService {
  constructor(
    private readonly access: TenantAccess,
    private readonly watches: TenantWatches,
    private readonly lists: WatchedListCache,
  ) {}

  async get(caller: Caller, name: string): Promise<Capacity> {
    const admitted = await this.access.admit(caller, name, 'inspect');
    admitted.standing.assertSees();
    const capacity = await this.access.withSession(admitted, inside =>
      readCapacity(inside.client, this.lists.readerFor(inside)),
    );
    this.watches.keep(admitted, 'nodes', 'pods');
    return capacity;
  }
}
