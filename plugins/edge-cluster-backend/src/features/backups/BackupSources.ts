import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import {
  ClusterSpec,
  ClusterSpecInput,
  parseQuantity,
} from '@edge-cluster/backstage-plugin-edge-cluster-common';
import type { OpenBackup } from './store/BackupStore';
import { quotaBytes } from '../../distributions/common/datastore';
import { objectsWithId } from '../../hosts/fleet';
import type { Host } from '../../hosts/Host';
import type { NameClaims } from '../../hosts/NameClaims';
import { Kinds } from '../../kube/objects';
import { isAdmin } from '../../model/accessRules';
import { assertFitsBackup, versionFor } from '../../model/backupRules';
import { clusterId, namespaceOfId } from '../../model/EdgeCluster';
import { invalid } from '../../model/invalid';
import { UNRECORDED_API_PORT } from '../../model/names';
import type { ClusterResource } from '../../api/authorization/permissionRules';
import type { BackupServiceParts } from './BackupService';
import type { Caller } from '../../api/authorization/Caller';

type FromBackup = NonNullable<ClusterSpec['fromBackup']>;

export interface SeedParts extends BackupServiceParts {
  claims: NameClaims;
}

// A datastore that is full is a little over its quota.
const QUOTA_SLACK = 1.1;

/** A backup that a caller may create a cluster from. */
export class BackupSource {
  constructor(
    private readonly parts: SeedParts,
    private readonly backup: OpenBackup,
    private readonly from: FromBackup,
    private readonly source: ClusterResource,
  ) {}

  /** For what the request leaves out. A clone takes nothing that says whose or where it is, and no workers, on which its workloads would start with the source's Secrets. */
  get defaults(): Partial<ClusterSpecInput> {
    const { spec } = this.backup.contents;
    const { distribution, network, profile, servers, addons } = spec;
    const storage = spec.storage.ephemeral ? undefined : spec.storage;
    const shape = {
      distribution,
      version: versionFor(spec, this.parts.settings),
      network,
      profile,
      servers,
      addons,
      storage,
    };
    if (!this.from.keepIdentity) {
      return shape;
    }
    const host = this.parts.hosts.get(spec.host);
    return {
      ...spec,
      ...shape,
      // Some on that list may have been taken off it since.
      access: undefined,
      // A policy may go by one that has been added since.
      labels: this.source.labels,
      host: host?.clusters.error ? undefined : host?.name,
      // Its owner may have moved or removed it since.
      expiresAt: undefined,
      sleeping: false,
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
      throw invalid(
        'storage.size',
        `is too small for the backup's ${Math.ceil(
          summary.sizeBytes / 1024 ** 2,
        )} MiB, since a datastore may fill under half of its volume`,
      );
    }
  }

  /** Whether what this host was last known to have under the name is the very cluster that an admin says is gone. */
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

  /** Makes sure that a recovery gives the only cluster of its identity, and frees its name from a host that is lost. */
  async reserve(
    host: Host,
    name: string,
    { dryRun }: { dryRun?: boolean },
  ): Promise<void> {
    const { claims } = this.parts;
    const { summary } = this.backup;
    if (!this.from.keepIdentity) {
      return;
    }
    await this.assertSourceIsGone();
    if (dryRun) {
      return;
    }
    // No cluster has such a name, so the claim lapses after a minute, when the caches show the new object.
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

/** Lets callers at the backups that they name in `fromBackup`. */
export class BackupSources {
  constructor(private readonly parts: SeedParts) {}

  async admit(caller: Caller, from: FromBackup): Promise<BackupSource> {
    const { backups, authorizer, settings } = this.parts;
    const { source } = await backups.find(from.id).catch(error => {
      throw error instanceof NotFoundError
        ? invalid('fromBackup.id', 'there is no such backup')
        : error;
    });
    const action = from.keepIdentity ? 'recover' : 'clone';
    const rightsFor = await authorizer.ask(caller, action);
    rightsFor(source).assert(
      action,
      `${action} the cluster of the backup ${from.id}`,
    );
    if (from.sourceIsGone && !isAdmin(settings, caller.memberships)) {
      throw new NotAllowedError(
        `${caller.ref} may not set fromBackup.sourceIsGone: only admins may`,
      );
    }
    return new BackupSource(
      this.parts,
      await backups.open(from.id),
      from,
      source,
    );
  }
}
