import type { Capacity } from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { readCapacity } from '../tenant/capacity';
import type { Caller } from './Caller';
import type { KeptLists } from './KeptLists';
import type { TenantAccess } from './TenantAccess';
import type { TenantWatches } from './TenantWatches';

/** What a cluster's nodes offer and its pods ask for. */
export class CapacityService {
  constructor(
    private readonly access: TenantAccess,
    private readonly watches: TenantWatches,
    private readonly lists: KeptLists,
  ) {}

  async get(caller: Caller, name: string): Promise<Capacity> {
    const admitted = await this.access.admit(caller, name, 'inspect');
    admitted.standing.assertSees();
    const capacity = await this.access.enter(admitted, inside =>
      readCapacity(inside.client, this.lists.readerFor(inside)),
    );
    this.watches.keep(admitted, 'nodes', 'pods');
    return capacity;
  }
}
