import { NotFoundError } from '@backstage/errors';
import {
  dnsLabelSchema,
  InventoryRow,
  parseInput,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import { noteChange } from '../../../api/noteChange';
import { fieldsOf, Listing, pager } from '../../../api/paginate';
import type { Handlers } from '../../../api/routing/Handlers';
import type { TenantAccess, TenantSession } from '../../../api/TenantAccess';
import { durationMs } from '../../../util/units';
import { asDeployer } from '../manifests/asDeployer';
import { describeObjects } from '../manifests/describeObjects';
import { Readiness, schedulingMsOf } from '../readiness';
import { describeRef, InventoryChange } from './InventoryChange';
import { InventoryRecord, listRecords, readRecord } from './inventoryRecords';

const INVENTORIES: Listing<InventoryRow> = {
  key: ({ name }) => name,
  fields: fieldsOf('name', 'appliedAt', 'appliedBy', 'objectCount'),
  alsoSearch: ({ namespaces }) => namespaces,
};

function toRow(record: InventoryRecord): InventoryRow {
  const { name, appliedAt, appliedBy, complete } = record;
  const objects = record.objects.filter(({ kept }) => !kept);
  const namespaces = objects.flatMap(each => each.metadata.namespace ?? []);
  return {
    name,
    appliedAt,
    appliedBy,
    complete,
    objectCount: objects.length,
    namespaces: [...new Set(namespaces)].sort(),
  };
}

/** A caller sees an inventory only if they see all its objects. */
function sees({ rights }: TenantSession, record: InventoryRecord): boolean {
  return record.objects.every(({ metadata }) =>
    rights.sees(metadata.namespace),
  );
}

function missing(name: string): NotFoundError {
  return new NotFoundError(`The cluster has no inventory ${name}`);
}

export function inventoryHandlers(
  access: TenantAccess,
): Handlers<'listInventories' | 'getInventory' | 'deleteInventory'> {
  return {
    async listInventories({ caller, name, query }) {
      const pageOf = pager(INVENTORIES, query);
      return access.withTenant(caller, name, 'inspect', async session =>
        pageOf(
          await listRecords(session.client, record =>
            sees(session, record) ? [toRow(record)] : [],
          ),
        ),
      );
    },

    async getInventory({ caller, name, inventory, options }) {
      parseInput(dnsLabelSchema, inventory, 'inventory');
      const deadline = Date.now() + durationMs(options.waitFor ?? '0s');
      return access.withTenant(caller, name, 'inspect', async session => {
        const { client, cluster } = session;
        const record = await readRecord(client, inventory);
        if (!record || !sees(session, record)) {
          throw missing(inventory);
        }
        const objects = await new Readiness(
          client,
          record.objects.filter(({ kept }) => !kept),
          { schedulingMs: schedulingMsOf(cluster) },
        ).wait(deadline);
        return {
          ...toRow(record),
          ready:
            record.complete && objects.every(({ state }) => state === 'Ready'),
          objects,
          kept: record.objects.flatMap(entry =>
            entry.kept ? { ...describeRef(entry), ...entry.kept } : [],
          ),
        };
      });
    },

    async deleteInventory({ caller, name, inventory, options }) {
      parseInput(dnsLabelSchema, inventory, 'inventory');
      return access.withTenant(caller, name, 'deploy', async session => {
        const change = await InventoryChange.open(session, inventory, options);
        if (!change.exists) {
          throw missing(inventory);
        }
        const outcome = await asDeployer(session, change.namespaces, client =>
          change
            .begin([])
            .then(() => change.finish(client))
            .finally(() => change.release()),
        );
        if (!options.dryRun) {
          const pruned = describeObjects(outcome.pruned) || 'nothing';
          await noteChange(caller, session, {
            reason: 'ManifestsPruned',
            did: `emptied the inventory ${inventory}, and pruned ${pruned}`,
          });
        }
        return outcome;
      });
    },
  };
}
