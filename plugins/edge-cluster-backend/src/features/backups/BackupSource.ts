import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import {
  atField,
  ClusterSpec,
  ClusterSpecInput,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { Caller } from '../../api/authorization/Caller';
import type { ClusterResource } from '../../api/authorization/permissionRules';
import { quotaBytes } from '../../distributions/common/resources';
import { objectsWithId } from '../../hosts/fleet';
import type { Host } from '../../hosts/Host';
import { Kinds } from '../../kube/objects';
import { isAdmin } from '../../model/accessRules';
import { assertFitsBackup, versionFor } from '../../model/backupRules';
import { clusterId, namespaceOfId } from '../../model/EdgeCluster';
import { fieldsWhere, pickFields } from '../../model/fieldPolicies';
import { invalid } from '../../model/invalid';
import { UNRECORDED_API_PORT } from '../../model/names';
import { MIB } from '../../util/units';
import type { BackupParts } from './backupHandlers';
import { assertBackupKeepsDevices } from './rotation/backupLosses';
import type { OpenBackup } from './store/BackupStore';

type FromBackup = NonNullable<ClusterSpec['fromBackup']>;

// The snapshot of a full datastore is a little larger than its quota.
const QUOTA_SLACK = 1.1;

/** A backup that a caller may create a cluster from. */
export class BackupSource {
  constructor(
    private readonly parts: BackupParts,
    private readonly backup: OpenBackup,
    private readonly from: FromBackup,
    private readonly source: ClusterResource,
  ) {}

  /** The values for the fields that the request leaves out. */
  get defaults(): Partial<ClusterSpecInput> {
    const { spec } = this.backup.contents;
    const cloned = {
      ...pickFields(spec, fieldsWhere({ inherit: 'all' })),
      version: versionFor(spec, this.parts.settings),
      storage: spec.storage.ephemeral ? undefined : spec.storage,
    };
    if (!this.from.keepIdentity) {
      return cloned;
    }
    const host = this.parts.hosts.get(spec.host);
    return {
      ...cloned,
      ...pickFields(spec, fieldsWhere({ inherit: 'recovery' })),
      // A permission policy may rely on a label that was added after the backup.
      labels: this.source.labels,
      host: host?.clusters.error ? undefined : host?.name,
    };
  }

  /** A recovered cluster keeps its port, so that its kubeconfigs and devices carry on. */
  get defaultApiPort(): number | undefined {
    return this.from.keepIdentity
      ? this.backup.contents.defaultApiPort ?? UNRECORDED_API_PORT
      : undefined;
  }

  assertFits(spec: ClusterSpec): void {
    const { summary, contents } = this.backup;
    assertFitsBackup(spec, contents.spec);
    const quota = quotaBytes(parseQuantity(spec.storage.size ?? ''));
    if (summary.sizeBytes > quota * QUOTA_SLACK) {
      const mebibytes = Math.ceil(summary.sizeBytes / MIB);
      throw invalid(
        'storage.size',
        `is too small for the backup's ${mebibytes} MiB, since a datastore may fill under half of its volume`,
      );
    }
  }

  /** Throws for a recovery after which devices must enrol again. */
  async assertKeepsDevices(name: string): Promise<void> {
    if (this.from.keepIdentity) {
      await assertBackupKeepsDevices(this.parts, this.backup, name);
    }
  }

  /** Whether the host is down, and its last known cluster of this name is the one that an admin says is gone. */
  isLostOn(host: Host, name: string): boolean {
    const last = host.cached(name);
    const { summary } = this.backup;
    return Boolean(
      this.from.sourceIsGone &&
        host.clusters.error &&
        (last
          ? clusterId(last) === summary.clusterId
          : name === summary.cluster),
    );
  }

  /** For a recovery, makes sure that no other cluster has the same identity, and takes the name over from a lost host. */
  async reserve(host: Host, name: string, dryRun?: boolean): Promise<void> {
    const { claims } = this.parts;
    const { summary } = this.backup;
    if (!this.from.keepIdentity) {
      return;
    }
    await this.assertSourceIsGone();
    if (dryRun) {
      return;
    }
    // This name claim is a lock between replicas. No cluster can have the name, so the claim lapses after a minute, when the caches show the new object.
    const key = `recovery.${summary.clusterId}`;
    for (const claimed of [key, name]) {
      const holder = await claims.holder(claimed);
      if (
        holder &&
        this.isLostOn(holder, claimed === key ? summary.cluster : name)
      ) {
        await claims.handOver(claimed, holder, host);
      }
    }
    if ((await claims.claim(key, host, { owner: '' })) !== host.name) {
      throw new ConflictError(
        'The cluster has been recovered on another host a moment ago',
      );
    }
  }

  private async assertSourceIsGone(): Promise<void> {
    const { hosts } = this.parts;
    const { clusterId: id } = this.backup.summary;
    const exists = (what: string): Error =>
      new ConflictError(
        `The backup's cluster still exists: ${what}. Restore it in place, or leave out keepIdentity for a clone.`,
      );
    const twin = objectsWithId(hosts, id).find(
      ({ host }) => !host.clusters.error,
    );
    if (twin) {
      throw exists(`it is "${twin.object.metadata.name}"`);
    }
    const name = namespaceOfId(id);
    for (const host of hosts.values()) {
      const namespace = host.clusters.error
        ? 'unknown'
        : await host.client
            .get(Kinds.Namespace, { name })
            .catch(() => 'unknown');
      if (namespace === 'unknown' && !this.from.sourceIsGone) {
        throw new ConflictError(
          `The host "${host.name}" cannot be listed, so the backup's cluster may still run there. An admin who knows that it does not can set fromBackup.sourceIsGone.`,
        );
      }
      if (namespace && namespace !== 'unknown') {
        throw exists(`its namespace ${name} is on the host "${host.name}"`);
      }
    }
  }
}

/** Authorises and opens the backup that a request names in `fromBackup`. */
export async function openBackupSource(
  parts: BackupParts,
  caller: Caller,
  from: FromBackup,
): Promise<BackupSource> {
  const { backups, authorizer, settings } = parts;
  const { source } = await backups.find(from.id).catch(error => {
    throw error instanceof NotFoundError
      ? invalid('fromBackup.id', 'there is no such backup')
      : error;
  });
  const action = from.keepIdentity ? 'recover' : 'clone';
  const rightsFor = await authorizer.ask(caller, action);
  rightsFor(source).assertAt(
    'fromBackup.id',
    action,
    `${action} the cluster of the backup ${from.id}`,
  );
  if (from.sourceIsGone && !isAdmin(settings, caller.memberships)) {
    const message = `${caller.ref} may not set fromBackup.sourceIsGone: only admins may`;
    throw atField('fromBackup.sourceIsGone', new NotAllowedError(message));
  }
  const backup = await backups.open(from.id);
  return new BackupSource(parts, backup, from, source);
}
