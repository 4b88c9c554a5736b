import type { NodeStore } from '../../../hosts/database/NodeStore';
import { allObjects, type Hosts } from '../../../hosts/fleet';
import type { Host } from '../../../hosts/Host';
import { clusterId } from '../../../model/EdgeCluster';
import { errorMessage } from '../../../util/errorMessage';
import { hashOf } from '../../../util/json';
import { withTimeout } from '../../../util/timing';
import { type NodeRecord, parseNodeRecord } from './nodeRecord';

const DATABASE_MS = 5_000;

/** A record, with the UID of the EdgeCluster that last reached the cluster. */
export interface OwnedRecord {
  uid: string;
  record: NodeRecord;
}

interface Copy {
  revision: string;
  record?: NodeRecord;
}

type Copies = ReadonlyMap<string, Copy>;

/** Every cluster's nodes, by the cluster's id, which a move keeps. They are in the database, where every backend can read them. */
export class KnownNodes {
  private copies: Copies = new Map();

  constructor(
    private readonly store: NodeStore,
    private readonly hosts: Hosts,
  ) {}

  /** Reads only the records that have changed since the last call. */
  all(): Promise<Copies> {
    return withTimeout(DATABASE_MS, this.refresh());
  }

  async load(id: string): Promise<OwnedRecord | undefined> {
    const [row] = await withTimeout(DATABASE_MS, this.store.read([id]));
    const record = row && parseNodeRecord(row.state);
    return record && { uid: row.uid, record };
  }

  /** Only a record of a cluster that is in reach can take the place of another object's. */
  save(id: string, { uid, record }: OwnedRecord): Promise<void> {
    const state = JSON.stringify(record);
    const row = { cluster_id: id, uid, revision: hashOf(state), state };
    return withTimeout(
      DATABASE_MS,
      record.contactSince ? this.store.put(row) : this.store.update(row),
    );
  }

  /** Drops the records of deleted clusters. It waits until every host is listed, since a cluster may have moved. */
  async forgetDeleted({ logger }: Host): Promise<void> {
    const forget = async (): Promise<void> => {
      const stored = await this.store.revisions();
      if ([...this.hosts.values()].some(({ clusters }) => clusters.error)) {
        return;
      }
      const live = new Set(
        allObjects(this.hosts).map(({ object }) => clusterId(object)),
      );
      await this.store.remove(
        stored.map(row => row.cluster_id).filter(id => !live.has(id)),
      );
    };
    await withTimeout(DATABASE_MS, forget()).catch(error =>
      logger.warn(
        `Cannot drop the nodes of deleted clusters: ${errorMessage(error)}`,
      ),
    );
  }

  private async refresh(): Promise<Copies> {
    const stored = await this.store.revisions();
    const copies = new Map<string, Copy>();
    const changed: string[] = [];
    for (const { cluster_id: id, revision } of stored) {
      const copy = this.copies.get(id);
      if (copy?.revision === revision) {
        copies.set(id, copy);
      } else {
        changed.push(id);
      }
    }
    for (const row of await this.store.read(changed)) {
      const record = parseNodeRecord(row.state);
      copies.set(row.cluster_id, { revision: row.revision, record });
    }
    this.copies = copies;
    return copies;
  }
}
